// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these templates are HCL's
// HCL expressions by type. In a form, `@type` stands for another expression, and `@x`, `@k` and `@i`
// for the names that a `for` binds: a string, a key and a number.

/** What every expression may refer to. netvet is not told the `hidden` variables' values. */
export const PRELUDE = `
variable "hidden_string" { type = string }
variable "hidden_number" { type = number }
variable "hidden_bool" { type = bool }
variable "hidden_list" { type = list(string) }
variable "hidden_map" { type = map(string) }
variable "zones" {
  type    = list(string)
  default = ["c", "a", "b", 4]
}
variable "names" {
  type    = set(string)
  default = ["web", "db", "web", "10"]
}
variable "sizes" {
  type    = map(number)
  default = { b = "2", a = 1, web = 8 }
}
variable "nothing" {
  type    = string
  default = null
}
variable "nets" {
  type    = list(object({ name = string, cidr = optional(string, "10.9.0.0/16"), bits = optional(number) }))
  default = [{ name = "b", bits = 4 }, { name = "a", cidr = "172.16.0.0/12", bits = "8", extra = 1 }]
}
locals {
  base = "10.40.0.0/16"
  tags = { a = "x", "b-c" = "y", web = "10.1.0.0/24" }
}
`;

export const HIDDEN = {
  hidden_string: "web",
  hidden_number: "2",
  hidden_bool: "true",
  hidden_list: '["b", "a", "", "a"]',
  hidden_map: '{ a = "1", z = "" }',
};

const quoted = (...texts) => texts.map((text) => `"${text}"`);

/** For each type: expressions with no parts, and forms that have some. */
export const GRAMMAR = {
  string: {
    leaves: [
      ...quoted("a", "b", "web", "", " x ", "A-b_c", "a,b,,c", "10", "010", "1.5", "true", "1e2"),
      ...quoted("é", 'q\\"\\\\', "l1\\n l2\\n", "<&>", "$${a}", "%%{b}", "\\u0041", "eu-west-1a"),
      ...["local.tags.a", 'local.tags["b-c"]', "var.zones[3]", "var.nets.0.name", "path.module"],
    ],
    rare: ["var.hidden_string", "var.nothing"],
    forms: [
      '"${@string}-${@number}"',
      '"${@scalar}"',
      '"${@scalar}${@scalar}"',
      '" a ${~ @string ~} b "',
      '"a\\n ${~ @string} %{ if @bool ~} y %{~ else } n %{~ endif ~} z"',
      '"%{ for @x in @strings }${@string},%{ endfor }"',
      '"%{ for @k, @x in @map ~} ${@string}; %{~ endfor }"',
      "(<<-EOT\n    a: ${@string}\n\n      b: ${@number}\n    EOT\n)",
      "(<<-EOT\n    a:\n    %{ for @x in @strings ~}\n      - ${@string}\n    %{ endfor ~}\n    z\n  EOT\n)",
      "(<<-EOT\n  ${@string}\n    %{~ if @bool ~}\n   y\n\n  %{~ endif }\n  EOT\n)",
      "(<<EOT\n a \n\n %{~ if @bool ~} \n\n  ${@string}\n%{ endif }\nEOT\n)",
      ...["lower", "upper", "trimspace", "chomp", "tostring"].map((name) => `${name}(@scalar)`),
      ...["trim", "trimprefix", "trimsuffix"].map((name) => `${name}(@string, @string)`),
      "substr(@string, @number, @number)",
      "replace(@string, @string, @string)",
      'replace(@range, "/[.](\\\\d+)/", "-$1")',
      'replace(@string, "/a*|[0-9]/", @string)',
      'regex("[a-z]+", @string)',
      'regex("^(\\\\d+)\\\\.(\\\\d+)", @range)[@small]',
      'regex("(?P<head>[^/]*)/(?P<bits>.*)", @range).bits',
      "join(@string, @strings)",
      'join(".", @numbers, @set)',
      'format("%s-%d", @scalar, @number)',
      'format("10.%03d.%x/%v %% %3d", @number, @number, @scalar, @number)',
      "indent(@small, @string)",
      "@strings[@small]",
      "element(@strings, @number)",
      "lookup(@map, @key, @scalar)",
      "lookup(@map, @key)",
      "@map[@key]",
      "coalesce(@string, @scalar, @string)",
      "one(@strings)",
      "jsonencode(@any)",
      "jsondecode(jsonencode(@string))",
      "yamldecode(yamlencode({ a = { b = @string } })).a.b",
      "@objects[@small].name",
      "cidrhost(@range, @number)",
      "cidrhost(@range, @number * 100)",
      "cidrnetmask(@range)",
      "@range",
    ],
  },
  key: { leaves: quoted("a", "a", "b", "web", "z"), rare: ["1", "var.hidden_string"], forms: [] },
  small: {
    leaves: ["0", "0", "1", "1", "2", "3"],
    rare: ['"1"', "-1", "0.5", "var.hidden_number"],
    forms: [],
  },
  bits: {
    leaves: ["1", "2", "3", "4", "4", "8", "8"],
    rare: ["0", "17", "33", "-1", '"4"'],
    forms: [],
  },
  range: {
    leaves: [
      ...quoted("10.0.0.0/8", "172.16.0.0/12", "192.168.7.9/22", "100.64.0.0/10", "10.1.2.0/28"),
      ...quoted("fd00:10::/48", "2001:DB8:0:ff00::/56", "010.020.0.0/016"),
      ...["local.base", "local.tags.web", "var.nets[0].cidr"],
    ],
    rare: quoted(
      "0.0.0.0/0",
      "255.255.255.0/24",
      "10.0.0.1/32",
      "10.0.0.0",
      "::ffff:10.0.0.0/104",
      "10.0.0.0/33",
    ),
    forms: [
      "cidrsubnet(@range, @bits, @small)",
      "cidrsubnet(@range, @bits, @number)",
      "cidrsubnet(@range, 8, @number + 47)",
      "cidrsubnets(@range, @bits, @bits, @bits, @bits)[@small]",
      '"10.${@small}.0.0/${16 + @bits}"',
      '"${cidrhost(@range, 0)}/${split("/", @range)[1]}"',
    ],
  },
  number: {
    leaves: ["0", "1", "2", "3", "5", "7", "16", "255", "-1", "-4", "var.sizes.b"],
    rare: [
      "0.5",
      "0.1",
      "1e3",
      '"3"',
      "007",
      "4294967296",
      "18446744073709551617",
      "var.hidden_number",
    ],
    forms: [
      ...["+", "-", "*", "/", "%"].map((operator) => `(@number ${operator} @number)`),
      "(@number - @number * @number - @number)",
      "(-@number)",
      ...["abs", "ceil", "floor", "signum"].map((name) => `${name}(@number)`),
      "ceil(@number / @bits)",
      "ceil(log(@number, 2))",
      "pow(@number, @small)",
      "min(@number, @number)",
      "max(@numbers...)",
      "sum(@numbers)",
      "length(@any)",
      "length(@strings)",
      "tonumber(@string)",
      "parseint(@string, 16)",
      "index(@strings, @string)",
      "@numbers[@small]",
      "lookup(var.sizes, @key, @scalar)",
    ],
  },
  bool: {
    leaves: ["true", "false"],
    rare: ['"true"', '"0"', "var.hidden_bool"],
    forms: [
      ...["<", "<=", ">", ">=", "==", "!="].map((operator) => `(@number ${operator} @number)`),
      ...["(@scalar == @scalar)", "(@any != @any)", "(@any == null)", "(@strings == [])"],
      ...["(@bool && @bool)", "(@bool || @bool)", "(@bool || @bool && !@bool)", "(!@bool)"],
      ...["startswith", "endswith", "strcontains"].map((name) => `${name}(@string, @string)`),
      "contains(@strings, @scalar)",
      "contains(@set, @key)",
      "can(@any)",
      "can(@map[@key])",
      "alltrue([@bool, @bool])",
      "anytrue([for @x in @strings : @bool])",
      "tobool(@string)",
      "cidrcontains(@range, @range)",
    ],
  },
  strings: {
    leaves: [
      "[]",
      '["a"]',
      '["b", "", "a", "b"]',
      '["web", "db"]',
      "var.zones",
      "var.nets[*].name",
    ],
    rare: ["var.hidden_list", "[null]", '["a", 1, true]'],
    forms: [
      "[@string, @string]",
      "[for @x in @strings : @string]",
      "[for @i, @x in @strings : @range]",
      "[for @x in @set : @string if @bool]",
      "[for @k, @x in @map : @string]",
      ...["distinct", "compact", "sort", "reverse", "tolist"].map((name) => `${name}(@strings)`),
      ...["keys(@map)", "values(@map)", "tolist(@set)", "sort(@numbers)"],
      "concat(@strings, @strings)",
      "concat(tolist(@strings), tolist(@numbers))",
      "flatten([@strings, [@set], @string])",
      "slice(@strings, @small, @small)",
      "slice(@strings, 0, @small)",
      "coalescelist(@strings, @strings)",
      "split(@string, @string)",
      'split(".", @range)',
      'formatlist("%s=%s", @strings, @string)',
      'regexall("[0-9]+", @string)',
      "cidrsubnets(@range, @bits, @bits, @bits)",
      "cidrsubnets(@range, [for @x in @strings : @bits]...)",
      ...["@objects[*].name", "@objects.*.cidr", "@string[*]", "@set[*]"],
      "chunklist(@strings, @small)[0]",
      "flatten(setproduct(@strings, @strings))",
    ],
  },
  numbers: {
    leaves: ["[3, 1, 2]", "[10, 9]", "values(var.sizes)"],
    rare: ["[]"],
    forms: [
      ...["range(@number)", "range(@number, @number)", "range(@number, @number, @number)"],
      "[@number, @number]",
      "[for @i in @numbers : @number]",
      "tolist(toset(@numbers))",
      "distinct(@numbers)",
    ],
  },
  set: {
    leaves: ["var.names", 'toset(["b", "a"])'],
    rare: ["toset([])"],
    forms: [
      "toset(@strings)",
      ...["setunion", "setintersection", "setsubtract"].map((name) => `${name}(@set, @strings)`),
    ],
  },
  map: {
    leaves: ["local.tags", '{ b = "1", a = "2" }', '{ a = "1", b = "3", a = "2" }', "{}"],
    rare: ["var.hidden_map", "var.sizes", "{ a = null }"],
    forms: [
      "{ a = @string, web = @scalar }",
      '{ (@string) = @string, "${@key}" : @string }',
      "{ for @x in @set : @x => @string }",
      "{ for @k, @x in @map : @string => @string if @bool }",
      "{ for o in @objects : o.name => o.cidr }",
      "merge(@map, null, @map)",
      "merge([for @x in @strings : { (@x) = @string }]...)",
      "tomap(@map)",
      "zipmap(keys(@map), @strings)",
      "jsondecode(jsonencode(@map))",
    ],
  },
  objects: {
    leaves: ["var.nets"],
    rare: ["[]"],
    forms: [
      "[{ name = @string, cidr = @range }, { name = @scalar, cidr = @range }]",
      "[for @x in @set : { name = @x, cidr = @range }]",
      "tolist(@objects)",
      "concat(@objects, @objects)",
      "distinct(@objects)",
    ],
  },
  scalar: {
    leaves: ['"a"', "1", "true"],
    rare: ["null"],
    forms: ["@string", "@string", "@number", "@bool"],
  },
  any: {
    leaves: ["[]", "{}", "1"],
    rare: ["null"],
    forms: [
      ...[
        "@string",
        "@range",
        "@number",
        "@bool",
        "@strings",
        "@numbers",
        "@set",
        "@map",
        "@objects",
      ],
      ...["@string", "@range", "@strings"],
      "{ for @x in @strings : @key => @scalar... }",
      "(@bool ? @scalar : @scalar)",
      "(@bool ? @strings : @set)",
      "(@bool ? @numbers : @strings)",
      "(@bool ? { a = @number } : @map)",
      "setproduct(@strings, @numbers)",
    ],
  },
};
