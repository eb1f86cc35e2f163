#include <string>
#include <vector>

#include "ranks.hpp"

int run_catch(int argc, char** argv);

namespace {

epitome::parallel::World const* running_world = nullptr;

}  // namespace

epitome::parallel::World const& epitome::testing::world() {
    return *running_world;
}

int main(int argc, char** argv) {
    epitome::parallel::World const world;
    running_world = &world;
    // Catch2 3 would shuffle the tests differently on each rank.
    std::string option = "--order";
    std::string order = "decl";
    std::vector<char*> arguments(argv, argv + argc);
    arguments.insert(arguments.end(), {option.data(), order.data()});
    return run_catch(static_cast<int>(arguments.size()), arguments.data());
}
