/* The terms in which signature tables say what a type must be. The names are short so that a row fits a line: include
 * this only where rows are written or taken apart.
 *
 * Within a group (components, forms, widths, lanes) terms are alternatives, and a group with no term allows all. A
 * numeric term with no form means a scalar or a vector. Every relation must hold. */
#ifndef SF_SPIRV_TERMS_H
#define SF_SPIRV_TERMS_H

#include <stdint.h>

#define TERM(bit) ((uint64_t)1 << (bit))

/* Components. */
#define BOOL TERM(0)
#define SINT TERM(1)
#define UINT TERM(2)
#define FLOAT TERM(3)         /* IEEE 754 */
#define ENCODED_FLOAT TERM(4) /* bfloat16 and the 8-bit floats */
#define INT (SINT | UINT)
#define ANY_FLOAT (FLOAT | ENCODED_FLOAT)
#define NUMBER (INT | ANY_FLOAT)
#define COMPONENT_TERMS (BOOL | NUMBER)

/* Forms. */
#define SCALAR TERM(5)
#define VECTOR TERM(6)
#define MATRIX TERM(7)
#define COOPERATIVE TERM(8) /* a cooperative matrix, as well as the other forms that the row allows */
#define FORM_TERMS (SCALAR | VECTOR | MATRIX | COOPERATIVE)

/* Component widths. */
#define BITS_8 TERM(9)
#define BITS_16 TERM(10)
#define BITS_32 TERM(11)
#define BITS_64 TERM(12)
#define WIDTH_TERMS (BITS_8 | BITS_16 | BITS_32 | BITS_64)

/* Lanes: the components of a vector, or the rows of a matrix. */
#define LANES_1 TERM(13)
#define LANES_2 TERM(14)
#define LANES_3 TERM(15)
#define LANES_4 TERM(16)
#define LANES_8 TERM(17)
#define LANES_16 TERM(18)
#define LANE_TERMS (LANES_1 | LANES_2 | LANES_3 | LANES_4 | LANES_8 | LANES_16)

/* Relations to the result type and to the first operand's type. */
#define RESULT_TYPE TERM(19)
#define RESULT_COMPONENT TERM(20) /* the same component type */
#define FIRST_TYPE TERM(21)
#define RESULT_WIDTH TERM(22)
#define OTHER_WIDTH TERM(23) /* than the result's, or another float encoding */
#define FIRST_WIDTH TERM(24)
#define RESULT_BITS TERM(25) /* as many bits in all */
#define RESULT_LANES TERM(26)
#define FIRST_LANES TERM(27)
#define RESULT_COLUMNS TERM(28)
#define LANES_AS_RESULT_COLUMNS TERM(29)
#define LANES_AS_FIRST_COLUMNS TERM(30)
#define COLUMNS_AS_RESULT_LANES TERM(31)
#define SQUARE TERM(32)

/* Bits from here up are free for a table's own terms. */
#define FIRST_FREE_TERM 33

#define INT32 (INT | SCALAR | BITS_32)
#define UINT32 (UINT | SCALAR | BITS_32)
#define FLOAT32 (FLOAT | SCALAR | BITS_32)
#define VEC2 (FLOAT | VECTOR | BITS_32 | LANES_2)
#define VEC3 (FLOAT | VECTOR | BITS_32 | LANES_3)
#define VEC4 (FLOAT | VECTOR | BITS_32 | LANES_4)

#endif
