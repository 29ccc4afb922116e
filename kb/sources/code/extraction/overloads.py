"""How many arguments a call passes, and how many a function takes. That tells most overloads apart."""

from tree_sitter import Node

from kb.sources.code.expressions import Arity


def arguments_passed(call: Node) -> int | None:
    arguments = call.child_by_field_name("arguments")
    if arguments is None or arguments.has_error:
        return None
    return sum(not child.is_extra for child in arguments.named_children)


def arity_of(function: Node) -> Arity | None:
    parameters = function.child_by_field_name("parameters")
    if parameters is None or parameters.has_error:
        return None
    least = most = 0
    for parameter in parameters.children:
        if parameter.type in ("params", "spread_parameter"):
            return Arity(least, None)
        if parameter.type in ("parameter", "formal_parameter"):
            most += 1
            # The `this` of an extension method may be passed as the receiver.
            least += not any(part.text in (b"=", b"this") for part in parameter.children)
        elif parameter.type.startswith("preproc"):
            return None
    return Arity(least, most)
