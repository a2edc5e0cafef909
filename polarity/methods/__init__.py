"""The built-in methods. Each is imported when first used, so listing them costs nothing."""

from polarity.registry import register


def _add(
    name: str, target: str, summary: str, family: str = "supervised", tasks: str = "polarity"
) -> None:
    where = f"{__name__}.{target}"
    register(name, where, family=family, summary=summary, tasks=tuple(tasks.split()))


_add("majority", "majority:Majority", "The commonest training label", tasks="polarity rating")
_add("nb", "bayes:NaiveBayes", "Multinomial Naive Bayes with negation", tasks="polarity rating")
_add("nb-binary", "bayes:BinaryNaiveBayes", "Naive Bayes on word presence")
_add("turney", "turney:Turney", "Phrases scored by nearness to seed words", "unsupervised")
_add("afinn", "lexicons:Afinn", "Summed valence from AFINN or your own list", "lexicon")
_add("wordnet", "wordnet:WordNet", "AFINN expanded through WordNet", "lexicon")
_add("vader", "vader:Vader", "VADER's rules, as a reference", "lexicon")
_add("ngram-lm", "selected:NgramModel", "An n-gram language model per class")
_add("winnow", "selected:WinnowMethod", "Winnow on chi-square n-grams")
_add("pa", "selected:PassiveAggressiveMethod", "Passive-Aggressive on chi-square n-grams")
_add("stack", "stack:Stack", "A perceptron over the n-gram learners")
_add("embedding-lr", "embedding:EmbeddingLogistic", "Logistic regression on mean word vectors")
_add("wmd-knn", "wmd:WmdNeighbours", "Nearest neighbours by Word Mover's Distance")
_add("tfidf-knn", "tfidf_neighbours:TfidfNeighbours", "Nearest neighbours by TF-IDF")
_add("maxent", "svm:MaxEnt", "Logistic regression on n-grams")
_add("svm", "svm:Svm", "A linear SVM on TF-IDF n-grams")
_add("nbsvm", "svm:NbSvm", "An SVM on Naive Bayes log-count ratios")
_add("hybrid", "hybrid:Hybrid", "Lexicons and n-gram models, stacked")

for _rating in (
    ("linear-regression", "rating:LinearRegression", "Ridge regression on the stars"),
    ("ordinal-regression", "rating:OrdinalRegression", "An SVM for each step of the scale"),
    ("one-vs-rest", "rating:OneVsRest", "An SVM for each class, blind to their order"),
    ("metric-labelling", "metric_labelling:MetricLabelling", "Ratings drawn to like reviews'"),
    ("ordinal-hybrid", "ordinal_hybrid:OrdinalHybrid", "The median of hybrid's probabilities"),
):
    _add(*_rating, tasks="rating")
