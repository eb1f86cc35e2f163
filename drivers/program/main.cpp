#include "program.hpp"

int main(int argc, char** argv) {
    return epitome::cli::run_main(argc, argv);
}
