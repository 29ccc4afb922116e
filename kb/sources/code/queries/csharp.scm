; Definitions
(class_declaration name: (_) @name) @class
(interface_declaration name: (_) @name) @class.interface
(struct_declaration name: (_) @name) @class.struct
(record_declaration name: (_) @name) @class.record
(enum_declaration name: (_) @name) @class.enum
(class_declaration name: (_) @name (parameter_list) @function)
(record_declaration name: (_) @name (parameter_list) @function)
(method_declaration returns: (_) @type name: (_) @name) @function
(local_function_statement type: (_) @type name: (_) @name) @function
(constructor_declaration name: (_) @name) @function
[(lambda_expression) (anonymous_method_expression) (foreach_statement) (catch_clause) (accessor_declaration)] @scope
(base_list [(identifier) (qualified_name) (generic_name)] @base)
(primary_constructor_base_type type: (_) @base)
[(comment) (documentation_comment)] @comment

; An extension method: its first parameter is a block that adds the method to the parameter's class.
((parameter (modifier) @_this type: (identifier) @name) @extension (#eq? @_this "this"))
(method_declaration
  name: (_) @name @value
  parameters: (parameter_list . (parameter (modifier) @_this type: (identifier) @bind))
  (#eq? @_this "this"))
(method_declaration name: (_) @outer)

; Imports
[(namespace_declaration name: (_) @package) (file_scoped_namespace_declaration name: (_) @package)]
((using_directive !name [(identifier) (qualified_name)] @module) @import.all
  (#not-match? @import.all "^global|static "))
(using_directive "global" !name [(identifier) (qualified_name)] @module) @import.global
(using_directive "static" (qualified_name qualifier: (_) @module name: (_) @name)) @import.all
(using_directive name: (_) @alias (qualified_name qualifier: (_) @module name: (_) @name)) @import

; Variables
(class_declaration (parameter_list (parameter) @parameter.field))
(record_declaration (parameter_list (parameter) @parameter.field))
(parameter type: (_)? @type name: (_) @name) @parameter
(implicit_parameter) @parameter
(invocation_expression
  function: (member_access_expression expression: (_) @value name: (identifier) @_method)
  arguments: (argument_list . (argument (lambda_expression parameters: (implicit_parameter) @name @bind.each)))
  (#match? @_method "^(ForEach|Select(Many)?|Where|Any|All|Count|Sum|OrderBy|GroupBy|(First|Single)(OrDefault)?)$"))
(variable_declaration type: (_) @type (variable_declarator name: (_) @name) @bind)
(variable_declaration type: (implicit_type) (variable_declarator name: (_) @name (_) @value .) @bind)
(property_declaration type: (_) @type name: (_) @name) @bind
(foreach_statement type: (_) @type left: (identifier) @name @bind.each right: (_) @value)
(declaration_pattern type: (_) @type name: (_) @name) @bind
(declaration_expression type: (_) @type name: (_) @name) @bind
(catch_declaration type: (_) @type name: (_) @name) @bind

; Expressions
(conditional_access_expression
  condition: (_) @object
  [
    (member_binding_expression name: (_) @name) @member
    (invocation_expression (member_binding_expression [(identifier) @name (generic_name (identifier) @name)]) @member)
    (invocation_expression (member_access_expression (member_binding_expression name: (_) @name) @member))])
(conditional_access_expression (_) @value .) @same
(invocation_expression function: (_) @callee) @call
(object_creation_expression type: (_) @callee) @call
(variable_declaration type: (_) @callee (variable_declarator (implicit_object_creation_expression) @call))
(constructor_initializer "base" @callee) @call
(member_access_expression expression: _ @object name: [(identifier) @name (generic_name (identifier) @name)]) @member
(element_access_expression expression: (_) @object) @item
(cast_expression type: (_) @type) @instance
(as_expression right: (_) @type) @instance
"this" @this
"base" @super
[(parenthesized_expression (_) @value) (await_expression (_) @value) (postfix_unary_expression (_) @value)] @same
(conditional_expression consequence: (_) @value alternative: (_) @value) @same

; Types
(qualified_name qualifier: (_) @object name: [(identifier) @name (generic_name (identifier) @name)]) @member
(nullable_type type: (_) @value) @same
(array_type type: (_) @value) @list
((generic_name (identifier) @_name (type_argument_list (_) @value)) @list
  (#match? @_name "^I?(ReadOnly)?(List|Collection|Enumerable|HashSet|Set|Queryable)$"))
((generic_name (identifier) @_name (type_argument_list (_) @value .)) @list (#match? @_name "Dictionary$"))
((generic_name (identifier) @_name (type_argument_list (_) @value)) @same (#any-of? @_name "Task" "ValueTask"))
((generic_name (identifier) @value) @same (#not-match? @value "^(Value)?Task$"))
