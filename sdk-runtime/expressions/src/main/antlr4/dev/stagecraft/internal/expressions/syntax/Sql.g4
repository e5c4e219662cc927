// One token decides every choice, so parsing is linear and an error knows what was expected.
// Runs of operators are lists rather than trees, so a long run needs no deep stack.
// CAST, DATE, ARRAY and the like are plain names here, which keeps them free for attributes.
grammar Sql;

options { caseInsensitive = true; }

whole       : expression EOF ;
aggregate   : name '(' ('*' | distinct? value=expression order?) ')' (FILTER '(' WHERE filter=expression ')')? EOF ;
distinct    : DISTINCT ;
order       : ORDER BY term (',' term)* ;
term        : expression (ASC | DESC)? ;

expression  : conjunction (OR conjunction)* ;
conjunction : negation (AND negation)* ;
negation    : NOT* predicate ;
predicate   : joined (comparison | nullTest | NOT? (inList | like | between))? ;

comparison  : operator=(EQUAL | UNEQUAL | LESS | AT_MOST | GREATER | AT_LEAST) joined ;
nullTest    : IS NOT? (NULL | TRUE | FALSE | DISTINCT FROM joined) ;
inList      : IN '(' expression (',' expression)* ')' ;
like        : (LIKE | ILIKE) joined (ESCAPE STRING)? ;
between     : BETWEEN joined AND joined ;

joined      : sum ('||' sum)* ;
sum         : product (operators+=('+' | '-') product)* ;
product     : signed (operators+=('*' | '/' | '%') signed)* ;
signed      : (signs+=('+' | '-'))* access ;
access      : primary accessor* ;
accessor    : ('.' | '->') word | brackets ;
brackets    : '[' (expression (',' expression)*)? ']' ;

primary
    : literal=(NULL | TRUE | FALSE | NUMBER | STRING)
    | name (arguments | STRING unit=NAME?)?
    | brackets
    | choice
    | '(' expression ')'
    ;

choice      : CASE subject=expression? branch+ (ELSE otherwise=expression)? END ;
branch      : WHEN expression THEN expression ;

arguments   : '(' (argument (',' argument)*)? ')' ;
argument    : expression (ASSIGN expression | AS typeText | FROM expression (FOR expression)?)? ;

// Only delimited here; the parser of specs reads it.
typeText    : word (word | '(' ~')'* ')' | UNEQUAL | angled)* ;
angled      : '<' (~('<' | '>') | angled)* '>' ;

name        : NAME | BACKTICKED | DOUBLE_QUOTED | ASC | BY | DESC | DISTINCT | END | ESCAPE | FILTER | FOR | FROM | ORDER | WHERE ;
word        : name | AND | AS | BETWEEN | CASE | ELSE | FALSE | ILIKE | IN | IS | LIKE | NOT | NULL | OR | THEN | TRUE | WHEN ;

AND      : 'AND' ;
AS       : 'AS' ;
ASC      : 'ASC' ;
BETWEEN  : 'BETWEEN' ;
BY       : 'BY' ;
CASE     : 'CASE' ;
DESC     : 'DESC' ;
DISTINCT : 'DISTINCT' ;
ELSE     : 'ELSE' ;
END      : 'END' ;
ESCAPE   : 'ESCAPE' ;
FALSE    : 'FALSE' ;
FILTER   : 'FILTER' ;
FOR      : 'FOR' ;
FROM     : 'FROM' ;
ILIKE    : 'ILIKE' ;
IN       : 'IN' ;
IS       : 'IS' ;
LIKE     : 'LIKE' ;
NOT      : 'NOT' ;
NULL     : 'NULL' ;
OR       : 'OR' ;
ORDER    : 'ORDER' ;
THEN     : 'THEN' ;
TRUE     : 'TRUE' ;
WHEN     : 'WHEN' ;
WHERE    : 'WHERE' ;

ASSIGN   : ':=' ;
EQUAL    : '=' ;
LESS     : '<' ;
AT_MOST  : '<=' ;
GREATER  : '>' ;
AT_LEAST : '>=' ;
UNEQUAL  : '<>' | '!=' ;

NUMBER        : ([0-9]+ ('.' [0-9]*)? | '.' [0-9]+) ('E' [+-]? [0-9]+)? ;
STRING        : '\'' (~'\'' | '\'\'')* '\'' ;
BACKTICKED    : '`' (~'`' | '``')* '`' ;
DOUBLE_QUOTED : '"' (~'"' | '""')* '"' ;
NAME options { caseInsensitive = false; } : [\p{L}_] [\p{L}\p{N}_$#]* ;

SPACE         : [\p{White_Space}]+ -> skip ;
COMMENT       : ('--' ~[\r\n]* | '/*' (~'*' | '*'+ ~[*/])* '*'+ '/') -> skip ;
OPEN_COMMENT  : '/*' (~'*' | '*'+ ~[*/])* '*'* EOF ;
OTHER         : . ;
