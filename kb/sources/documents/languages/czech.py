from kb.sources.documents.languages.language import Language

LANGUAGE = Language(
    locale="cs",
    labels={
        "title": "název",
        "status": "stav",
        "supersedes": "nahrazuje",
        "decision": "rozhodnutí",
        "summary": "shrnutí",
        "proposal": "návrh, řešení",
        "rationale": "zdůvodnění, odůvodnění",
        "motivation": "motivace",
        "options": "možnosti, zvažované možnosti",
        "alternatives": "alternativy, zvažované alternativy",
        "consequences": "důsledky, následky",
    },
    statuses={
        "proposed": "navrženo, návrh",
        "accepted": "přijato, schváleno, akceptováno",
        "rejected": "zamítnuto, odmítnuto",
        "deprecated": "zastaralé",
        "superseded": "nahrazeno",
        "withdrawn": "staženo",
    },
    cues={
        "supersedes": "nahrazuje",
        "partly": "částečně",
        "reasoning": "protože",
        "template": "šablona",
        "log": "rozhodnutí",
    },
)
