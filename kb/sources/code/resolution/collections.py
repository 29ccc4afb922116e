"""The methods of standard collections, whose names are much the same in every language."""

import re

gives_an_item = re.compile(
    r"(?:get|getValue|first|last|single|elementAt)(?:OrDefault|OrNull)?|(?:get|remove)(?:First|Last)|get_mut"
    r"|computeIfAbsent|orElse(?:Throw)?|at|find|front|back|peek|poll|pop|shift|dequeue|next",
    re.IGNORECASE,
).fullmatch
gives_the_items = re.compile(
    r"stream|iterator|values|filter|where|sort(?:ed)?|orderBy(?:Descending)?|rev(?:ersed?)?|distinct|skip|take|limit"
    r"|slice|subList|to(?:List|Array)|find(?:First|Any)",
    re.IGNORECASE,
).fullmatch
