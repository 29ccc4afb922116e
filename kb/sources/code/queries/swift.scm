; Definitions
(class_declaration "extension" (user_type (type_identifier) @name .)) @extension
(class_declaration "struct" (type_identifier) @name) @class.struct
(class_declaration "enum" (type_identifier) @name) @class.enum
(class_declaration (type_identifier) @name) @class
(protocol_declaration (type_identifier) @name) @class.protocol
[(function_declaration (simple_identifier) @name) (protocol_function_declaration (simple_identifier) @name)] @function
[(function_declaration "->" . (_) @type) (protocol_function_declaration "->" . (_) @type)] @function
(init_declaration "init" @name) @function
[(lambda_literal) (computed_property) (for_statement) (if_statement) (switch_entry)] @scope
(inheritance_specifier (user_type) @base)
[(comment) (multiline_comment)] @comment

; Imports
(import_declaration (identifier) @module) @import.all

; Variables
(parameter (simple_identifier) @name . ":" [(user_type) (optional_type) (array_type)]? @type) @bind
(lambda_parameter (simple_identifier) @name) @bind
(pattern (simple_identifier) @name) @bind
(property_declaration (pattern (simple_identifier) @name) . (type_annotation) @type) @bind
(property_declaration (pattern (simple_identifier) @name) . "=" . (_) @value) @bind
(protocol_property_declaration (pattern (simple_identifier) @name) . (type_annotation) @type) @bind
(_ bound_identifier: (_) @name @bind . "=" . (_) @value)
(for_statement item: (pattern (simple_identifier) @name) @bind.each collection: (_) @value)
(typealias_declaration (type_identifier) @name "=" . (_) @value) @bind

; Expressions. The grammar reads `a + b()` as a call of the sum.
((call_expression . (_) @object . (call_suffix) @_suffix) @item (#match? @_suffix "^\\["))
(call_expression . [(additive_expression rhs: (_) @callee) (multiplicative_expression rhs: (_) @callee)]) @call
(call_expression . (prefix_expression (bang) target: (_) @callee)) @call
(call_expression . (_) @callee) @call
(constructor_expression constructed_type: (_) @callee) @call
(navigation_expression . (_) @object suffix: (navigation_suffix (simple_identifier) @name)) @member
(as_expression (user_type) @type) @instance
(self_expression) @this
(super_expression) @super
([(simple_identifier) (type_identifier)] @this (#eq? @this "Self"))
[(try_expression expr: (_) @value) (await_expression expr: (_) @value) (postfix_expression target: (_) @value)] @same

; Types
(user_type . (type_identifier) @object . (type_identifier) @name) @member
(user_type . (type_identifier) @value) @same
[(type_annotation (_) @value) (optional_type (_) @value)] @same
(array_type (_) @value) @list
