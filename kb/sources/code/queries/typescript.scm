; What TypeScript adds.

; Definitions
(abstract_class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class.interface
(enum_declaration name: (_) @name) @class.enum
(interface_body (method_signature name: (_) @name return_type: (_)? @type) @function)
(abstract_method_signature name: (_) @name return_type: (_)? @type) @function
(public_field_definition name: (_) @name value: [(arrow_function) (function_expression)] @function)
(function_declaration return_type: (_) @type) @function
(method_definition return_type: (_) @type) @function
(variable_declarator name: (identifier) value: (arrow_function return_type: (_) @type) @function)
(extends_clause value: (_) @base)
(implements_clause (_) @base)
(extends_type_clause type: (_) @base)

(required_parameter [(accessibility_modifier) "readonly"] pattern: (_)) @parameter.field
(optional_parameter [(accessibility_modifier) "readonly"] pattern: (_)) @parameter.field
(required_parameter pattern: (_) @name type: (_)? @type value: (_)? @value) @parameter
(optional_parameter pattern: (_) @name type: (_)? @type) @parameter

; Variables
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @bind
(interface_body (property_signature name: (_) @name type: (_) @type) @bind)
(variable_declarator name: (identifier) @name type: (_) @type) @bind
(call_expression
  function: (member_expression object: (_) @value property: (_) @_method)
  arguments: (arguments
    . (arrow_function [
      parameter: (identifier) @name
      parameters: (formal_parameters . (required_parameter pattern: (identifier) @name !type))] @bind.each))
  (#any-of? @_method "forEach" "map" "flatMap" "filter" "find" "some" "every"))
(type_alias_declaration name: (_) @name value: (_) @value) @bind
(import_require_clause (identifier) @alias source: (_) @module) @import

; Types
(type_annotation (_) @value) @same
(union_type (_) @value) @same
(non_null_expression (_) @value) @same
(satisfies_expression . (_) @value) @same
(as_expression (_) @type .) @instance
(this_type) @this
(nested_type_identifier module: (_) @object name: (_) @name) @member
(array_type (_) @value) @list
((generic_type name: (_) @_name type_arguments: (_ (_) @value)) @list (#any-of? @_name "Array" "ReadonlyArray" "Set"))
((generic_type name: (_) @_name type_arguments: (_ (_) @value .)) @list (#any-of? @_name "Map" "ReadonlyMap"))
((generic_type name: (_) @_name type_arguments: (_ (_) @value)) @same (#any-of? @_name "Promise" "Readonly"))
(generic_type name: (_) @value) @same
