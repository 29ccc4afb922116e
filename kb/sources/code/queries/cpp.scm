; What C++ adds.

; Definitions
(function_definition (delete_method_clause)) @scope
(class_specifier name: (type_identifier) @name body: (_)) @class
(class_specifier name: (template_type name: (_) @name) body: (_)) @class
(class_specifier name: (qualified_identifier scope: (_) @owner name: (_) @name) body: (_)) @class
(struct_specifier name: (template_type name: (_) @name) body: (_)) @class.struct
(struct_specifier name: (qualified_identifier scope: (_) @owner name: (_) @name) body: (_)) @class.struct
; The grammar reads `class EXPORT_MACRO Name { ... }` as a function, and its members as statements.
(function_definition type: [(class_specifier !body) (struct_specifier !body)] declarator: (identifier) @name) @class
(declaration
  type: (_) @type
  declarator: (init_declarator
    declarator: [(function_declarator declarator: (_) @name) (_ (function_declarator declarator: (_) @name))]
    value: (number_literal))) @function
; A test of a fixture is in effect its method.
(function_definition
  declarator: (function_declarator
    declarator: (identifier) @_macro
    parameters: (parameter_list . (_ (type_identifier) @owner) . (_ (type_identifier) @name) .))
  (#match? @_macro "^(TYPED_)?TEST(_[FP])?$")) @function
(namespace_definition name: (_) @name) @class.namespace
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator declarator: [(field_identifier) (destructor_name) (operator_name)] @name)
    (_ (function_declarator declarator: [(field_identifier) (operator_name)] @name))]) @function
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator
      declarator: (qualified_identifier
        scope: [(namespace_identifier) @owner (template_type name: (_) @owner)]
        name: [(identifier) (destructor_name) (operator_name)] @name))
    (_
      (function_declarator
        declarator: (qualified_identifier
          scope: [(namespace_identifier) @owner (template_type name: (_) @owner)]
          name: [(identifier) (operator_name)] @name)))]) @function
(function_definition
  type: (_)? @type
  declarator: [
    (function_declarator
      declarator: (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (_) @name)))
    (_
      (function_declarator
        declarator: (qualified_identifier name: (qualified_identifier scope: (_) @owner name: (_) @name))))]) @function
(field_declaration
  type: (_) @type
  declarator: [(function_declarator declarator: (_) @name) (_ (function_declarator declarator: (_) @name))]
  default_value: (number_literal)) @function
[(lambda_expression) (for_range_loop)] @scope
(base_class_clause [(type_identifier) (qualified_identifier) (template_type)] @base)
(template_declaration parameters: (_) @comment.skipped)

; Imports
(using_declaration "namespace" (_) @module @value) @import.all
((using_declaration
  (qualified_identifier name: [(identifier) @name (qualified_identifier name: (identifier) @name)]) @value) @bind
  (#not-match? @bind "^using namespace"))

; Variables
(parameter_declaration type: (_) @type declarator: (reference_declarator (identifier) @name)) @bind
(optional_parameter_declaration type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)]) @bind
(field_declaration
  type: (_) @type
  declarator: [
    (field_identifier) @name
    (pointer_declarator (field_identifier) @name)
    (reference_declarator (field_identifier) @name)] @bind)
(for_range_loop type: (_) @type declarator: [(identifier) @name (_ (identifier) @name)] @bind.each right: (_) @value)
(type_definition
  type: [(type_identifier) (template_type) (qualified_identifier)] @value
  declarator: (type_identifier) @name) @bind
(alias_declaration name: (_) @name type: (_) @value) @bind

; Expressions
(call_expression
  function: (qualified_identifier
    name: (template_function name: (_) @_name arguments: (template_argument_list . (_) @callee)))
  (#any-of? @_name "make_unique" "make_shared")) @call
(new_expression type: (_) @callee) @call
(compound_statement
  (declaration
    type: [(type_identifier) (qualified_identifier) (template_type)] @callee
    declarator: [
      (identifier)
      (init_declarator declarator: (identifier) value: [(argument_list) (initializer_list)])] @call))
(field_initializer . (field_identifier) @name) @call
(this) @this
(template_function name: (_) @value) @same

; Types. The grammar nests `a::b::c` to the right, so the node `b` stands for `a::b`.
((qualified_identifier name: (template_type name: (_) @_name arguments: (template_argument_list . (_) @value))) @same
  (#any-of? @_name "unique_ptr" "shared_ptr"))
((qualified_identifier name: (template_type name: (_) @_name arguments: (template_argument_list . (_) @value))) @list
  (#any-of? @_name "vector" "list" "deque" "set" "array" "span"))
(qualified_identifier scope: (_) @object name: (qualified_identifier scope: (namespace_identifier) @name @member))
(qualified_identifier name: (qualified_identifier) @value) @same
(qualified_identifier
  scope: (_) @object
  name: [
    (identifier) @name
    (type_identifier) @name
    (template_type name: (_) @name)
    (template_function name: (_) @name)]) @member
(template_type name: (_) @value) @same
(type_descriptor type: (_) @value) @same
