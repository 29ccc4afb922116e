; C, and what C++ shares with it.

; Definitions
(struct_specifier name: (type_identifier) @name body: (_)) @class.struct
(union_specifier name: (type_identifier) @name body: (_)) @class.union
(type_definition type: (struct_specifier !name body: (_)) @class.struct declarator: (type_identifier) @name)
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (_ (function_declarator declarator: (identifier) @name))
    (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))]) @function
(function_definition) @scope
(preproc_function_def name: (_) @name value: (_)? @body) @function
; The parameters of a prototype are no variables of the code around it.
[
  (declaration (function_declarator (parameter_list) @scope))
  (declaration (_ (function_declarator (parameter_list) @scope)))
  (field_declaration (function_declarator (parameter_list) @scope))
  (field_declaration (_ (function_declarator (parameter_list) @scope)))
  (type_definition (function_declarator (parameter_list) @scope))
]
(comment) @comment

; Imports
(preproc_include path: [(string_literal) (system_lib_string)] @module) @import.all

; Variables. A prototype declares a name, and another file gives it its value.
(function_declarator declarator: (parenthesized_declarator (pointer_declarator declarator: (_) @name)) @bind)
(declaration
  declarator: [
    (function_declarator declarator: (identifier) @name)
    (_ (function_declarator declarator: (identifier) @name))
    (pointer_declarator (pointer_declarator (function_declarator declarator: (identifier) @name)))] @bind)
(parameter_declaration type: (_) @type declarator: [(identifier) @name (pointer_declarator (identifier) @name)]) @bind
(declaration type: (_) @type declarator: [(identifier) @name (pointer_declarator (identifier) @name)] @bind)
(declaration
  type: (_) @type
  declarator: (init_declarator declarator: [(identifier) @name (_ (identifier) @name)] value: (_) @value) @bind)

; Expressions
(call_expression function: (_) @callee) @call
(field_expression argument: (_) @object field: (field_identifier) @name) @member
[(pointer_expression argument: (_) @value) (parenthesized_expression (_) @value)] @same
