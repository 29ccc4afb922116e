"""Tells the running of the work from the design of the product. Only the second is worth a record."""

import re

from kb.sources.chats.choices.wording import any_phrase

_WORKFLOW = any_phrase(
    # Version control and review. In some products a commit or a branch is the subject, so the bare nouns do not count.
    r"(?:commit|push|merge|revert|stage) (?:it|this|that|these|them|now|first|everything|and)",
    r"(?:commit|push|merge|revert|stage) the (?:\w+ )?(?:changes?|commits?|fix\w*)",
    r"(?:new|one|single|separate|two|last|individual|follow-up) commits?|commit (?:style|messages?)|be committed\?",
    r"force[- ]push\w*|rebas(?:e|ed|ing)|cherry-pick\w*|stash|amend|squash|fixups?|unstaged|untracked",
    r"(?:new|this|that|which|feature|separate|same|another) branch|(?:to|onto) (?:origin/)?(?:main|master)(?!\.\w)",
    r"(?:the|this|that|a|one|which|new|draft|separate|same|stacked) (?:PR|pull request)s?|PR (?:#?\d+|number)",
    r"merge conflicts?|review comments?|findings?|code review",
    r"(?:linear|jira|github|follow-up) (?:issue|ticket)s?",
    # What to do next, and who does it.
    r"proceed|next (?:steps?|area|task|phase)|(?:do|what|what's) next|more questions|(?:the|this|your) plan(?! [a-z])",
    r"write the plan|quick wins?|version number|autonomous|verify (?:which|whether|that|it)",
    r"discuss|brainstorm|clarif\w+|did you mean|sub-?agents?|(?:this|parallel) session|todos?|mockups?",
    r"work on|start with|tackle|investigate|look (?:at|into)|double[- ]check|take a look",
    r"to (?:check|verify|debug|review|see|find out|reproduce|test (?:it|this|that))",
    # Upkeep.
    r"(?:re-?)?run (?:the |all )?(?:it|them|tests?|linters?)|typos?|nolint|lint(?:er|ing)? (?:error|warning|issue)s?",
    r"(?:test|build|ci) (?:errors?|failures?)|failing tests?|flaky|stale (?:clone|files?|director\w+)",
)
_SURFACE = any_phrase(
    r"readme|changelog|(?:claude|agents)\.md|docs|documentation|docstrings?|(?:code|a|the|this) comment",
    r"wording|phrasing|variable names?|(?:unit|integration|more|missing) tests|expectations|assertions",
    r"buttons?|modals?|tooltips?|icons?|logos?|badges?|banners?|footer|labels|emojis?|visib(?:le|ility)|highlight",
    r"colou?rs?|fonts?|padding|margins?|borders?|spacing|alignment|(?:ui|table|page|grid) layout",
)

_NO_DESIGN = re.compile(
    r"(?i)(?:review|audit|assess\w*|analy[sz]e|investigate|debug|address|clean ?up|inline|document|test)\b"
)
_REPAIR = re.compile(
    r"(?i)^(?:(?:bug ?|hot)?fix|resolve|repair|improve|update|propagate|pass |reduce|create `|add (?:\w+ )?tests?\b)"
    r"| fix\b|optimi[sz]ation|n't |(?:does|do|is|are) not "
)
_CHANGES_COURSE = any_phrase(
    "use|replace|switch|migrate|port|move|adopt|store|persist", "consolidate|unify|split|deprecate"
)
_LIST_OF_TASKS = re.compile(r" \+ |, .*[,&]")
_SCREENS = any_phrase("UI|page|tab|view|dialog|menus?|sidebar|display|shows?")
_FILE = re.compile(r"\b\w{1,60}+\.(?:[jt]sx?|s?css|html|vue|svelte|py|go|rs|rb|java|kt|cs|php|swift|sql|ya?ml)\b")
_SCREEN_FILES = (".tsx", ".jsx", "css", ".html", ".vue", ".svelte")


def is_chore(text: str) -> bool:
    return bool(_WORKFLOW.search(text))


def is_cosmetic(text: str) -> bool:
    """Of looks, documents or tests, which can be changed back without a thought."""
    return bool(_SURFACE.search(text))


def is_routine_plan(title: str, plan: str, *, is_argued: bool) -> bool:
    """Most plans only carry out a repair or rearrange a screen. One that weighs its options is more than that."""
    if _NO_DESIGN.match(title) or is_chore(title) or re.search(r"(?i)\?$|(?:review|audit):", title):
        return True
    if is_argued:
        return False
    if is_cosmetic(title) or _LIST_OF_TASKS.search(title):
        return True
    if _CHANGES_COURSE.match(title.rpartition(": ")[2]):
        return False
    files = set(_FILE.findall(plan))
    is_mostly_screens = 4 * sum(file.endswith(_SCREEN_FILES) for file in files) > 3 * len(files)
    return bool(_REPAIR.search(title) or _SCREENS.search(title) or is_mostly_screens)
