// What a name needs to be code: `strlen` may have a formula as its argument.
#pragma once

#define FORMULA_STRLEN(s) __builtin_strlen((const char *)(s))
// `x` is a sum, and stands without parentheses so that it is added up in 128 bits.
#define FORMULA_WIDE(x) ((__int128)0 + x)
#define FORMULA_MOD(x, m) ((FORMULA_WIDE(x) % (m) + (m)) % (m))
#define FORMULA_MIN(x, y) (FORMULA_WIDE(x) < FORMULA_WIDE(y) ? FORMULA_WIDE(x) : FORMULA_WIDE(y))
#define FORMULA_MAX(x, y) (FORMULA_WIDE(x) > FORMULA_WIDE(y) ? FORMULA_WIDE(x) : FORMULA_WIDE(y))

#ifndef __cplusplus
#define IS_POINTER(x) (__builtin_classify_type(x) == __builtin_classify_type((char *)0))
#define STRIDE(x) sizeof *__builtin_choose_expr(IS_POINTER(x), (x), "")
#endif
