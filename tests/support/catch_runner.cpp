#define CATCH_CONFIG_RUNNER
#include "support/catch.hpp"

int run_catch(int argc, char** argv) {
    Catch::Session session;
    // ctest reads 77 as a skip, so a count of failures must not be the status.
    return session.run(argc, argv) == 0 ? 0 : 1;
}
