"""The built-in methods. Each is imported when first used, so listing them costs nothing."""

from polarity.registry import register

_POLARITY, _RATING, _BOTH = ("polarity",), ("rating",), ("polarity", "rating")

# fmt: off
_BUILT_IN = [
    ("majority", "majority:Majority", "supervised", _BOTH, "The commonest training label"),
    ("nb", "bayes:NaiveBayes", "supervised", _BOTH, "Multinomial Naive Bayes with negation"),
    ("nb-binary", "bayes:BinaryNaiveBayes", "supervised", _POLARITY, "Naive Bayes on word presence"),
    ("turney", "turney:Turney", "unsupervised", _POLARITY, "Phrases scored by nearness to seed words"),
    ("afinn", "lexicons:Afinn", "lexicon", _POLARITY, "Summed valence from AFINN or your own list"),
    ("wordnet", "wordnet:WordNet", "lexicon", _POLARITY, "AFINN expanded through WordNet"),
    ("vader", "vader:Vader", "lexicon", _POLARITY, "VADER's rules, as a reference"),
    ("ngram-lm", "selected:NgramModel", "supervised", _POLARITY, "An n-gram language model per class"),
    ("winnow", "selected:WinnowMethod", "supervised", _POLARITY, "Winnow on chi-square n-grams"),
    ("pa", "selected:PassiveAggressiveMethod", "supervised", _POLARITY, "Passive-Aggressive on chi-square n-grams"),
    ("stack", "stack:Stack", "supervised", _POLARITY, "A perceptron over the n-gram learners"),
    ("embedding-lr", "embedding:EmbeddingLogistic", "supervised", _POLARITY, "Logistic regression on mean word vectors"),
    ("wmd-knn", "wmd:WmdNeighbours", "supervised", _POLARITY, "Nearest neighbours by Word Mover's Distance"),
    ("tfidf-knn", "neighbours:TfidfNeighbours", "supervised", _POLARITY, "Nearest neighbours by TF-IDF"),
    ("maxent", "svm:MaxEnt", "supervised", _POLARITY, "Logistic regression on n-grams"),
    ("svm", "svm:Svm", "supervised", _POLARITY, "A linear SVM on TF-IDF n-grams"),
    ("nbsvm", "svm:NbSvm", "supervised", _POLARITY, "An SVM on Naive Bayes log-count ratios"),
    ("hybrid", "hybrid:Hybrid", "supervised", _POLARITY, "Lexicons and n-gram models, stacked"),
    ("linear-regression", "rating:LinearRegression", "supervised", _RATING, "Ridge regression on the stars"),
    ("ordinal-regression", "rating:OrdinalRegression", "supervised", _RATING, "An SVM for each step of the scale"),
    ("one-vs-rest", "rating:OneVsRest", "supervised", _RATING, "An SVM for each class, blind to their order"),
    ("metric-labelling", "metric_labelling:MetricLabelling", "supervised", _RATING, "Ratings drawn towards those of like reviews"),
]
# fmt: on

for _name, _target, _family, _tasks, _summary in _BUILT_IN:
    register(_name, f"{__name__}.{_target}", family=_family, summary=_summary, tasks=_tasks)
