// Queries, around the grammar of expressions. Its keywords are reserved here alone, and most of them are still names.
// A parenthesis that opens a query has become SUBQUERY before parsing, so that no choice needs to look far ahead.
grammar Query;

options { caseInsensitive = true; }

import Sql;

tokens { SUBQUERY, STREAM }

statement   : query ';'? EOF ;
query       : (WITH definition (',' definition)*)? arm (union arm)* order? (LIMIT limit=NUMBER (WITH ordinality=NAME)?)? ;
definition  : name columnNames? AS subquery ;
columnNames : '(' name (',' name)* ')' ;
subquery    : SUBQUERY query ')' ;
arm         : select | subquery ;
union       : UNION (ALL | DISTINCT)? ;

select      : SELECT (AS format=NAME | reading=(STREAM | TABLE))? DISTINCT? item (',' item)* FROM relation clause* ;
item        : '*' | expression (alias ('.' path+=word)*)? ;
alias       : AS word | NAME | BACKTICKED | DOUBLE_QUOTED ;
clause
    : WHERE expression
    | GROUP BY expression (',' expression)*
    | HAVING expression
    | PARTITION BY expression (',' expression)*
    | WINDOW (NAME '(' span (',' span)* ')' | BY NAME span (','? span)*)
    | EMIT NAME
    ;

// Such as SIZE 1 HOUR, or ZONE 'Europe/London'.
span        : (labels+=(NAME | BY))* amount=(NUMBER | STRING) unit=NAME? ;

relation    : factor join* ;
join
    : ',' factor
    | (kind=(INNER | CROSS) | kind=(LEFT | RIGHT | FULL) OUTER?)? JOIN factor within? ((ON expression | USING columnNames) within?)?
    | LATERAL elements=expression AS word
    ;
within      : WITHIN (FOREVER | (range+=span | '(' range+=span ',' range+=span ')') grace=span?) ;
factor      : LATERAL? (source (call ('.' output=word)? (WITH ordinality=NAME)?)? | subquery | '(' relation ')') (alias columnNames?)? ;
source      : name (('-' | '.') word | '-' NUMBER)* | STRING ;
call        : subquery | '(' (parameter (',' parameter)*)? ')' ;
parameter   : (word ARROW)? (TABLE (source | subquery) | expression) ;

term        : expression (ASC | DESC)? (NULLS nulls=NAME)? ;
inList      : IN (subquery | '(' expression (',' expression)* ')') ;
accessor    : ('.' | '->') (word | star='*') | brackets ;

primary
    : literal=(NULL | TRUE | FALSE | NUMBER | STRING)
    | name (arguments callFilter? over? | subquery | STRING unit=NAME?)?
    | subquery
    | brackets
    | choice
    | '(' expression ')'
    ;

arguments   : '(' (star='*' | DISTINCT? argument (',' argument)* order?)? ')' ;
callFilter  : FILTER '(' WHERE expression ')' ;
over        : OVER '(' (PARTITION BY expression (',' expression)*)? order? ')' ;

name
    : NAME | BACKTICKED | DOUBLE_QUOTED | ALL | ASC | BY | CROSS | DESC | EMIT | END | ESCAPE | FILTER | FOR | FOREVER | FULL | GROUP
    | INNER | LACKING | LEFT | LIMIT | NULLS | ON | ORDER | OUTER | OVER | PARTITION | RIGHT | USING | WINDOW | WITHIN
    ;
word
    : name | AND | AS | BETWEEN | CASE | DISTINCT | ELSE | FALSE | FROM | HAVING | ILIKE | IN | IS | JOIN | LATERAL | LIKE | NOT | NULL
    | OR | SELECT | TABLE | THEN | TRUE | UNION | WHEN | WHERE | WITH
    ;

ALL       : 'ALL' ;
CROSS     : 'CROSS' ;
EMIT      : 'EMIT' ;
FOREVER   : 'FOREVER' ;
FULL      : 'FULL' ;
GROUP     : 'GROUP' ;
HAVING    : 'HAVING' ;
INNER     : 'INNER' ;
JOIN      : 'JOIN' ;
LATERAL   : 'LATERAL' ;
LEFT      : 'LEFT' ;
LIMIT     : 'LIMIT' ;
NULLS     : 'NULLS' ;
ON        : 'ON' ;
OUTER     : 'OUTER' ;
OVER      : 'OVER' ;
PARTITION : 'PARTITION' ;
RIGHT     : 'RIGHT' ;
SELECT    : 'SELECT' ;
TABLE     : 'TABLE' ;
UNION     : 'UNION' ;
USING     : 'USING' ;
WINDOW    : 'WINDOW' ;
WITH      : 'WITH' ;
WITHIN    : 'WITHIN' ;

// Of other dialects. They must not be taken for an alias.
LACKING   : 'ANTI' | 'ASOF' | 'EXCEPT' | 'FETCH' | 'INTERSECT' | 'MINUS' | 'NATURAL' | 'OFFSET' | 'QUALIFY' | 'SEMI' ;

ARROW     : '=>' ;

// Only in a script, which is split into statements before its variables are replaced.
VARIABLE  : '${' (~[{}] | '{' ~[{}]* '}')* '}' ;
