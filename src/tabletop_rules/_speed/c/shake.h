/* SHAKE-128, as FIPS 202 defines it, for a message that fits in one block.
 *
 * hashlib gives the same bytes, but takes longer to set up than to hash, and a die is one hash.
 */

#define BLOCK 168 /* bytes of the state that are read and written */
#define ROUNDS 24
#define EACH(i) _Pragma("GCC unroll 5") for (int i = 0; i < 5; i++) /* three times as fast */

typedef struct {
    uint64_t lanes[25];
    int taken; /* how many bytes of this block have been read */
} Shake;

static uint64_t round_constants[ROUNDS];

static inline uint64_t rotated(uint64_t lane, int bits) {
    return lane << bits | lane >> (-bits & 63);
}

/* The standard's shift register gives the constants, a bit at a time. */
static void set_up_shake(void) {
    uint8_t bits = 1;
    for (int round = 0; round < ROUNDS; round++) {
        for (int j = 0; j < 7; j++) {
            round_constants[round] |= (uint64_t)(bits & 1) << ((1 << j) - 1);
            bits = (uint8_t)(bits << 1 ^ (bits >> 7) * 0x71);
        }
    }
}

/* One round, from one state into another. */
static inline Py_ALWAYS_INLINE void shake_round(const uint64_t *from, uint64_t *to, int round) {
    static const int turns[5][5] = {{0, 1, 62, 28, 27},  {36, 44, 6, 55, 20}, {3, 10, 43, 25, 39},
                                    {41, 45, 15, 21, 8}, {18, 2, 61, 56, 14}};
    uint64_t parity[5], theta[5], row[5];
    EACH(x)
        parity[x] = from[x] ^ from[x + 5] ^ from[x + 10] ^ from[x + 15] ^ from[x + 20];
    EACH(x) theta[x] = parity[(x + 4) % 5] ^ rotated(parity[(x + 1) % 5], 1);
    EACH(y) {
        EACH(x) { /* rho and pi */
            int column = (x + 3 * y) % 5;
            row[x] = rotated(from[column + 5 * x] ^ theta[column], turns[x][column]);
        }
        EACH(x) to[x + 5 * y] = row[x] ^ (~row[(x + 1) % 5] & row[(x + 2) % 5]);
    }
    to[0] ^= round_constants[round];
}

static inline Py_ALWAYS_INLINE void all_rounds(uint64_t *lanes) {
    uint64_t other[25];
    for (int round = 0; round < ROUNDS; round += 2) {
        shake_round(lanes, other, round);
        shake_round(other, lanes, round + 1);
    }
}

#if defined(__x86_64__) && defined(__linux__) /* two later instructions save a quarter */
__attribute__((target("bmi,bmi2"))) static void with_bmi(uint64_t *lanes) { all_rounds(lanes); }
#define HAS __builtin_cpu_supports
#define all_rounds(lanes) (HAS("bmi") && HAS("bmi2") ? with_bmi(lanes) : all_rounds(lanes))
#endif

static Py_NO_INLINE void permute(Shake *shake) {
    all_rounds(shake->lanes);
    shake->taken = 0;
}

/* The bytes of a lane count from its lowest. */
#define BYTE(shake, at) (((uint8_t *)(shake)->lanes)[(at) ^ 7 * PY_BIG_ENDIAN])

/* The message is shorter than a block. */
static void absorb(Shake *shake, const char *message, size_t length) {
    memset(shake, 0, sizeof *shake);
    for (size_t at = 0; at < length; at++) BYTE(shake, at) = (uint8_t)message[at];
    BYTE(shake, length) = 0x1F;
    BYTE(shake, BLOCK - 1) |= 0x80;
    permute(shake);
}

static inline uint8_t next_byte(Shake *shake) {
    if (shake->taken == BLOCK) permute(shake);
    return BYTE(shake, shake->taken++);
}
