"""The built-in methods. Each is imported when first used, so listing them costs nothing."""

from polarity.core.registry import NEURAL, SCORERS, register


def _add(
    name: str, target: str, summary: str, family: str = "supervised", tasks: str = "polarity"
) -> None:
    where = f"{__name__}.{target}"
    register(name, where, family=family, summary=summary, tasks=tuple(tasks.split()))


_add("majority", "majority:Majority", "The commonest training label", tasks="polarity rating")
_add("nb", "linear:NaiveBayes", "Multinomial Naive Bayes with negation", tasks="polarity rating")
_add("nb-binary", "linear:BinaryNaiveBayes", "Naive Bayes on word presence")
_add("turney", "lexicon.turney:Turney", "Phrases scored by nearness to seed words", "unsupervised")
_add("afinn", "lexicon.classifiers:Afinn", "Summed valence from AFINN or your own list", "lexicon")
_add("wordnet", "lexicon.classifiers:WordNet", "AFINN expanded through WordNet", "lexicon")
_add("vader", "lexicon.classifiers:Vader", "VADER's rules, as a reference", "lexicon")
_add("general", "general.method:General", "A ready-made model from many domains", "pretrained")
_add("ngram-lm", "chi_square.members:NgramModel", "An n-gram language model per class")
_add("winnow", "chi_square.members:WinnowMethod", "Winnow on chi-square n-grams")
_add("pa", "chi_square.members:PassiveAggressiveMethod", "Passive-Aggressive on chi-square n-grams")
_add("stack", "chi_square.stack:Stack", "A perceptron over the n-gram learners")
_add("embedding-lr", "word_vectors:EmbeddingLogistic", "Logistic regression on mean word vectors")
_add("wmd-knn", "neighbours.wmd:WmdNeighbours", "Nearest neighbours by Word Mover's Distance")
_add("tfidf-knn", "neighbours.tfidf:TfidfNeighbours", "Nearest neighbours by TF-IDF")
_add("maxent", "linear:MaxEnt", "Logistic regression on n-grams")
_add("svm", "linear:Svm", "A linear SVM on TF-IDF n-grams")
_add("nbsvm", "linear:NbSvm", "An SVM on Naive Bayes log-count ratios")
_add("hybrid", "hybrid.model:Hybrid", "Lexicons and n-gram models, stacked")

# These can label texts without scikit-learn.
SCORERS.update(
    {
        "general": f"{__name__}.general.scorer:GeneralScorer",
        "afinn": f"{__name__}.lexicon.afinn:AfinnScorer",
        "wordnet": f"{__name__}.lexicon.wordnet:WordNetScorer",
        "vader": f"{__name__}.lexicon.vader:VaderScorer",
        "svm": "polarity.model.linear_scorers:NgramScorer",
        "nbsvm": "polarity.model.linear_scorers:NgramScorer",
        "nb": "polarity.model.linear_scorers:ProbabilisticNgramScorer",
        "nb-binary": "polarity.model.linear_scorers:ProbabilisticNgramScorer",
        "maxent": "polarity.model.linear_scorers:ProbabilisticNgramScorer",
    }
)

# These download a model, so they have no task and `all` leaves them out.
for _name, _target, _family, _summary in (
    ("encoder-lr", "EncoderLogistic", "supervised", "Logistic regression on sentence embeddings"),
    ("transformer", "Transformer", "pretrained", "A ready-made neural classifier"),
):
    _where = f"{__name__}.neural:{_target}"
    register(_name, _where, family=_family, summary=_summary, tasks=(), requires=NEURAL)

for _rating in (
    ("linear-regression", "rating.linear:LinearRegression", "Ridge regression on the stars"),
    ("ordinal-regression", "rating.linear:OrdinalRegression", "An SVM for each step of the scale"),
    ("one-vs-rest", "rating.linear:OneVsRest", "An SVM for each class, blind to their order"),
    (
        "metric-labelling",
        "rating.metric_labelling:MetricLabelling",
        "Ratings drawn to like reviews'",
    ),
    (
        "ordinal-hybrid",
        "rating.ordinal_hybrid:OrdinalHybrid",
        "The median of hybrid's probabilities",
    ),
):
    _add(*_rating, tasks="rating")
