"""Tests of what a method understands, in the manner of CheckList (Ribeiro et al. 2020)."""

from polarity.bench.behaviour.suite import FailureRate, Suite, load_suite

__all__ = ["FailureRate", "Suite", "load_suite"]
