// Asks for odds, then drives one battle. From the repository's root:
//
//   cargo build --release -p warmath-ffi
//   cc crates/ffi/examples/skirmish.c -Icrates/ffi/include -Ltarget/release -lwarmath_ffi -o target/skirmish
//   LD_LIBRARY_PATH=target/release target/skirmish

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "warmath.h"

#define SUBJECT "{\"armies\": [\"3 footmen\", \"2 grunts\"]}"

// Ends the program if the reply is an error, and else hands it on.
static char *checked(char *reply) {
    if (warmath_is_error(reply)) {
        fprintf(stderr, "%s\n", reply);
        exit(EXIT_FAILURE);
    }
    return reply;
}

// A real program would parse the JSON. This prints the 16 digits of the string that follows `key`.
static void print_digits(const char *label, char *reply, const char *key) {
    printf("%s %.16s\n", label, strstr(checked(reply), key) + strlen(key));
    warmath_free(reply);
}

int main(void) {
    const char *request = "{\"subject\": " SUBJECT ", \"sampling\": {\"battles\": 500}, \"ask\": {\"sim\": {}}}";
    print_digits("digest", warmath_ask(request), "\"digest\": \"");

    WarmathBattle battle;
    warmath_free(checked(warmath_start(SUBJECT, 1, 0, true, &battle)));
    checked(warmath_order(battle, 0, "{\"attack\": 3}"));
    checked(warmath_step(battle, 5));
    checked(warmath_act(battle, "{\"do\": \"spawn\", \"side\": 1, \"unit\": \"wind rider\", \"at\": [400, 0]}"));
    checked(warmath_order(battle, 1, "{\"invoke\": {\"ability\": \"AHtb\", \"level\": 1, \"at\": {\"unit\": 5}}}"));

    char *refusal = warmath_order(battle, 0, "{\"attack\": 5}");
    fprintf(stderr, "A footman cannot reach it: %s\n", refusal);
    warmath_free(refusal);

    uint8_t *saved;
    size_t length;
    checked(warmath_save(battle, &saved, &length));
    checked(warmath_close(battle));
    checked(warmath_restore(saved, length, SUBJECT, &battle));
    warmath_free(saved);

    checked(warmath_step(battle, INFINITY));
    print_digits("hash", warmath_hash(battle), "\"");
    checked(warmath_close(battle));
}
