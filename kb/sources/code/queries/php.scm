; Definitions
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class.interface
(trait_declaration name: (_) @name) @class.trait
(enum_declaration name: (_) @name) @class.enum
(anonymous_class) @class
(function_definition name: (_) @name return_type: (_)? @type) @function
(method_declaration name: (_) @name return_type: (_)? @type) @function
[(anonymous_function) (arrow_function)] @scope
(base_clause (_) @base)
(class_interface_clause (_) @base)
(use_declaration [(name) (qualified_name)] @base)
(comment) @comment
(return_statement (_) @return)

; Imports
(namespace_definition name: (_) @package)
(namespace_use_clause (qualified_name (namespace_name) @module (name) @name) alias: (_)? @alias) @import
(namespace_use_declaration (namespace_use_clause . (name) @name alias: (_)? @alias) @import)
(namespace_use_declaration
  (namespace_name) @module
  body: (namespace_use_group (namespace_use_clause . (name) @name alias: (_)? @alias) @import))

; Variables. A property has no $ where it is read.
(simple_parameter type: (_)? @type name: (_) @name) @bind
(property_promotion_parameter type: (_)? @type name: (_) @name) @bind
(property_promotion_parameter type: (_) @type name: (variable_name (name) @target)) @assign
(property_promotion_parameter name: (variable_name (name) @name @member))
(property_declaration type: (_)? @type (property_element name: (variable_name (name) @name)) @bind)
(assignment_expression left: [(variable_name) (member_access_expression)] @target right: (_) @value) @bind
(foreach_statement "as" . [(variable_name) @name (pair (variable_name) @name)] @bind)
(catch_clause type: (type_list . (_) @type) name: (_) @name) @bind

; Expressions
(function_call_expression function: (_) @callee) @call
(member_call_expression object: (_) @object name: (name) @name) @call
(nullsafe_member_call_expression object: (_) @object name: (name) @name) @call
(scoped_call_expression scope: (_) @object name: (name) @name) @call
(object_creation_expression . [(name) (qualified_name)] @callee) @call
(member_access_expression object: (_) @object name: (name) @name) @member
(nullsafe_member_access_expression object: (_) @object name: (name) @name) @member
((variable_name) @this (#eq? @this "$this"))
((relative_scope) @super (#eq? @super "parent"))
(relative_scope) @this
((name) @this.class (#any-of? @this.class "self" "static"))
(parenthesized_expression (_) @value) @same
(clone_expression (_) @value) @same

; Types
(qualified_name (namespace_name) @object (name) @name) @member
(qualified_name (namespace_name) @module @require)
[(named_type (_) @value) (optional_type (_) @value) (union_type (_) @value)] @same
