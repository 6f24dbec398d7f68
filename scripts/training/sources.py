"""Every set that training reads: what it teaches and on what terms. docs/training.md says where to get them."""

from dataclasses import dataclass

from training import labels

OURS = "this project's"
UNSTATED = "none stated"
RESEARCH = "research only"
NC_4 = "CC BY-NC-SA 4.0"
NC_3 = "CC BY-NC-SA 3.0"
BY = "CC BY 4.0"
BY_SA = "CC BY-SA 4.0"
APACHE = "Apache-2.0"
MIT = "MIT"
# A set that states no licence grants nothing, so it is left out with the non-commercial ones.
COMMERCIAL = {OURS, BY, BY_SA, APACHE, MIT}


@dataclass(frozen=True, slots=True)
class Source:
    """A folder with train.jsonl and dev.jsonl, or one file, of which a share is held out as dev."""

    path: str
    licence: str
    label: labels.Labeller
    repeat: float = 1  # times that a row is seen in an epoch: small sets would drown, and long texts cost the most
    variants: int = 0  # reworded copies of a row for the teachers to label
    implies_no: tuple[str, ...] = ("criteria",)  # a head that never sees such text would speak up on it

    @property
    def overrules_teachers(self) -> bool:
        """Our own labels follow the product's definitions, which a teacher may only roughly know."""
        return self.label is labels.our_own


CAPITALS = {
    "natural": "environmental",
    "human": "human_capital",
    "social_and_relationship": "social_capital",
    "financial": None,
}
_TOPICS = {
    "environmental": """waste_management carbon_emissions energy_and_resource_consumption addressing_climate_change
        water_resources green_finance environmental_policy biodiversity raw_materials green_building land_use
        clean_technology environmental_penalties""",
    "human_capital": "staff",
    "social_capital": """public_welfare_and_volunteer_service customers_and_consumers product_quality
        supply_chain_management data_security rural_assistance""",
    "governance": """organizational_structure_and_operations anti_corruption_and_anti_money_laundering audit_work
        reporting_system information_disclosure_and_investor_communication shareholder_and_creditor_rights
        anti_unfair_competition tax_transparency""",
}
TOPICS = {topic: kind for kind, topics in _TOPICS.items() for topic in topics.split()}

ORDINARY = "written/ordinary-pages.jsonl"  # written to tempt the tags, though none applies

LABELLED = [
    Source("labelled/claim", NC_4, labels.claims, repeat=3, variants=18),
    Source("labelled/claim-tweets", UNSTATED, labels.claims, repeat=4, variants=24, implies_no=()),
    Source("labelled/environmental", APACHE, labels.pillar("environmental"), repeat=2, variants=9),
    Source("labelled/social", APACHE, labels.pillar("social"), repeat=2, variants=9),
    Source("labelled/governance", APACHE, labels.pillar("governance"), repeat=2, variants=9),
    Source("labelled/specificity", NC_4, labels.yes_or_no("specificity"), repeat=1.5, variants=6),
    Source("labelled/commitment", NC_4, labels.yes_or_no("commitment"), repeat=1.5, variants=6),
    Source("labelled/climate-sentiment", NC_4, labels.one_of("impact"), repeat=1.5, variants=6),
    Source("labelled/net-zero", APACHE, labels.one_of("target"), repeat=0.7, variants=3),
    Source("labelled/substantiation", UNSTATED, labels.one_of("substantiation"), variants=6),
    Source("labelled/capitals", UNSTATED, labels.esg_type(CAPITALS), variants=6),
    Source("labelled/topics", UNSTATED, labels.esg_type(TOPICS), repeat=0.25),
    Source("labelled/impact-en", RESEARCH, labels.opportunity_or_risk, repeat=2, variants=12),
    Source("labelled/impact-fr", RESEARCH, labels.opportunity_or_risk, repeat=2, variants=12),
    Source("labelled/impact-zh", BY_SA, labels.opportunity_or_risk, repeat=1.5, variants=9),
    Source("labelled/esg-sentiment-ja", RESEARCH, labels.esg_sentiment, repeat=2, variants=18),
    Source("labelled/financial-sentiment", NC_3, labels.one_of("sentiment"), variants=6),
    Source("labelled/sdg", BY, labels.goals, variants=6, implies_no=("criteria", "claim")),
    Source("labelled/sdg-rejected", BY, labels.rejected_goal, variants=3),
    Source("labelled/sdg-es", BY, labels.goals, repeat=0.2, implies_no=("criteria", "claim")),
    Source("labelled/sdg-business", APACHE, labels.goals, variants=3),
    Source("labelled/sdg-ndc", BY, labels.goals, repeat=0.4, variants=3),
    Source("reference/sdg-text.jsonl", MIT, labels.official_goal, variants=3),
    Source("written/report-labelled.jsonl", UNSTATED, labels.our_own, variants=6),
    Source("written/report-written.jsonl", OURS, labels.our_own, variants=12),
    Source("written/consumer-en.jsonl", OURS, labels.our_own, variants=9, implies_no=()),
    Source("written/consumer-north.jsonl", OURS, labels.our_own, variants=9, implies_no=()),
    Source("written/consumer-south-east.jsonl", OURS, labels.our_own, variants=9, implies_no=()),
    Source("written/pages-en.jsonl", OURS, labels.our_own, repeat=0.8, variants=3, implies_no=()),
    Source("written/pages-north.jsonl", OURS, labels.our_own, repeat=0.8, variants=3, implies_no=()),
    Source("written/pages-south-east.jsonl", OURS, labels.our_own, repeat=0.8, variants=3, implies_no=()),
    Source("written/shops-en.jsonl", OURS, labels.our_own, repeat=0.8, variants=3, implies_no=()),
    Source("written/shops-other.jsonl", OURS, labels.our_own, repeat=0.8, variants=3, implies_no=()),
    Source("written/news-and-adverts.jsonl", OURS, labels.our_own, repeat=0.8, variants=3, implies_no=()),
    Source("written/long-sentences.jsonl", OURS, labels.our_own, variants=3, implies_no=()),
    Source("written/contrasts.jsonl", OURS, labels.our_own, repeat=2, variants=18, implies_no=()),
    Source("written/pairs.jsonl", OURS, labels.our_own, repeat=1.5, variants=9, implies_no=()),
    Source("written/retractions.jsonl", OURS, labels.our_own, repeat=2, variants=12, implies_no=()),
    Source("written/other-senses.jsonl", OURS, labels.our_own, variants=12, implies_no=()),
    Source("written/advertising.jsonl", OURS, labels.our_own, repeat=2, variants=12, implies_no=()),
    Source("written/everyday.jsonl", OURS, labels.our_own, variants=12),
    Source("written/company-news.jsonl", OURS, labels.our_own, repeat=2, variants=24),
    Source("written/risks.jsonl", OURS, labels.our_own, repeat=3, variants=24),
    Source("written/risks-and-routine.jsonl", OURS, labels.our_own, repeat=2, variants=6),
    Source("written/criteria.jsonl", OURS, labels.our_own, repeat=5, variants=18),
    Source("written/articles-en.jsonl", OURS, labels.our_own, variants=3, implies_no=()),
    Source("written/articles-de-nl.jsonl", OURS, labels.our_own, variants=3, implies_no=()),
    Source("written/articles-south.jsonl", OURS, labels.our_own, variants=3, implies_no=()),
    Source("written/articles-north.jsonl", OURS, labels.our_own, variants=3, implies_no=()),
    Source("written/articles-east.jsonl", OURS, labels.our_own, variants=3, implies_no=()),
    Source("written/brands-en.jsonl", OURS, labels.our_own, repeat=1.5, variants=6, implies_no=()),
    Source("written/brands-europe.jsonl", OURS, labels.our_own, repeat=1.5, variants=6, implies_no=()),
    Source("written/voices.jsonl", OURS, labels.our_own, repeat=1.5, variants=6, implies_no=()),
    Source(ORDINARY, OURS, labels.our_own, repeat=1.5, variants=12),
    Source("written/esg-news.jsonl", OURS, labels.our_own, variants=3),
    Source("written/incidents.jsonl", OURS, labels.our_own, repeat=2, variants=12),
    Source("written/harms.jsonl", OURS, labels.our_own, repeat=6, variants=12),
    Source("written/recipes.jsonl", OURS, labels.our_own, repeat=2, variants=6),
    Source("written/imitations.jsonl", OURS, labels.our_own, repeat=1.5, variants=6, implies_no=()),
    # These hold keys in place of text (see files.key_of), and their sentences are looked up in the pool.
    Source("labels/web-claims.jsonl", UNSTATED, labels.our_own, repeat=1.5, variants=18, implies_no=()),
    Source("labels/prose-claims.jsonl", UNSTATED, labels.our_own, variants=15, implies_no=()),
    Source("labels/web-tags.jsonl", UNSTATED, labels.our_own, variants=3),
    Source("labels/report-sentences.jsonl", UNSTATED, labels.our_own, variants=3),
    Source("labels/general-claims.jsonl", RESEARCH, labels.our_own, variants=9),
    Source("labels/general-tags.jsonl", RESEARCH, labels.our_own, variants=3),
]

# Keyed labels for the lines that the `mine` step reads. Their terms are those of the folder that it is given.
EVERYDAY = "labels/everyday-claims.jsonl"

# Unlabelled text, on which a student learns its teachers' answers.
WEB = "pool/web.jsonl"
PAGES = (WEB, "pool/multilingual.jsonl")
GENERAL = "nltk"  # for research only; see general.py
POOL = {
    **dict.fromkeys(PAGES, UNSTATED),
    "pool/reports.jsonl": UNSTATED,
    "pool/reports-de.jsonl": UNSTATED,
    "pool/bank-reports.jsonl": UNSTATED,
    "pool/cdp-companies.jsonl": UNSTATED,
    "pool/cdp-cities.jsonl": UNSTATED,
    "pool/insurers.jsonl": UNSTATED,
    "pool/parallel.jsonl": UNSTATED,
}
