; Rendering a component calls it. A lower-case name is an HTML tag.
((jsx_opening_element name: (_) @callee) @call (#match? @callee "^[A-Z]|[.]"))
((jsx_self_closing_element name: (_) @callee) @call (#match? @callee "^[A-Z]|[.]"))
