from kb.sources.documents.languages.language import Language

LANGUAGE = Language(
    locale="fi",
    labels={
        "title": "otsikko",
        "status": "tila",
        "date": "päivämäärä, päiväys",
        "deciders": "päättäjät",
        "supersedes": "korvaa",
        "decision": "päätös",
        "summary": "yhteenveto, tiivistelmä",
        "proposal": "ratkaisu, ehdotus",
        "rationale": "perustelu, perustelut",
        "motivation": "ongelma",
        "context": "konteksti, tausta",
        "options": "vaihtoehdot, harkitut vaihtoehdot",
        "consequences": "seuraukset, vaikutukset",
    },
    statuses={
        "proposed": "ehdotettu, luonnos",
        "accepted": "hyväksytty",
        "rejected": "hylätty",
        "deprecated": "vanhentunut",
        "superseded": "korvattu",
        "withdrawn": "peruttu",
    },
    cues={
        "supersedes": "korvaa",
        "superseded_by": "korvattu päätöksellä",
        "partly": "osittain",
        "and": "ja",
        "reasoning": "koska",
        "chosen": "valittu",
        "option": "vaihtoehto",
        "log": "päätökset",
    },
)
