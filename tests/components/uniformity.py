"""The statistical test that shuffles, rolls and samples are held to."""


def is_uniform(counts, outcomes):
    """Pearson's test, with a bound that a fair source passes about 9,999 times in 10,000."""
    expected, freedom = sum(counts.values()) / len(outcomes), len(outcomes) - 1
    statistic = sum((counts[outcome] - expected) ** 2 / expected for outcome in outcomes)
    spread = 2 / (9 * freedom)
    return statistic < freedom * (1 - spread + 3.72 * spread**0.5) ** 3
