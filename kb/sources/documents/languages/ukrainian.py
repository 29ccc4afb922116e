from kb.sources.documents.languages.language import Language

LANGUAGE = Language(
    locale="uk",
    labels={
        "title": "назва",
        "supersedes": "замінює",
        "decision": "рішення",
        "rationale": "обґрунтування",
        "options": "варіанти, розглянуті варіанти",
        "alternatives": "альтернативи",
        "consequences": "наслідки",
    },
    statuses={
        "proposed": "запропоновано, чернетка",
        "accepted": "прийнято, затверджено",
        "rejected": "відхилено",
        "deprecated": "застаріло",
        "superseded": "замінено",
        "withdrawn": "відкликано",
    },
    cues={
        "supersedes": "замінює",
        "superseded_by": "замінено на",
        "partly": "частково",
        "and": "і, та",
        "reasoning": "тому що",
        "option": "варіант",
        "log": "рішення, журнал рішень",
    },
)
