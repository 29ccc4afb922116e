; What TypeScript's grammar spells in another way.
(field_definition property: (_) @name value: [(arrow_function) (function_expression)] @function)
(field_definition property: (_) @name value: (_) @value) @bind
(class_heritage (_) @base)
(formal_parameters (identifier) @parameter)
(formal_parameters (assignment_pattern left: (_) @name right: (_) @value) @parameter)
(formal_parameters [(object_pattern) (array_pattern)] @parameter)
