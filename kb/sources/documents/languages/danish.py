from kb.sources.documents.languages.language import Language

LANGUAGE = Language(
    locale="da",
    labels={
        "deciders": "beslutningstagere",
        "superseded_by": "erstattet af",
        "decision": "afgørelse",
        "rationale": "begrundelse",
        "context": "baggrund",
        "options": "overvejede alternativer, overvejede muligheder, muligheder",
    },
    statuses={
        "proposed": "foreslået, udkast",
        "accepted": "accepteret, godkendt, vedtaget",
        "rejected": "afvist",
        "deprecated": "forældet",
        "withdrawn": "trukket tilbage",
    },
    cues={
        "superseded_by": "erstattet af",
        "filler": "af",
        "deciding": "vi vælger, vi bruger",
        "template": "skabelon",
        "log": "beslutningslog",
    },
)
