#include <string>
#include <vector>

#include "ranks.hpp"

int run_catch(int argc, char** argv);

namespace {

epitome::parallel::MpiTeam const* running_team = nullptr;

}  // namespace

epitome::parallel::MpiTeam const& epitome::testing::team() {
    return *running_team;
}

int main(int argc, char** argv) {
    epitome::parallel::MpiTeam const team({argv, static_cast<std::size_t>(argc)},
                                          epitome::parallel::Joining::even_in_script);
    running_team = &team;
    // Catch2 3 would shuffle the tests differently on each rank.
    std::string option = "--order";
    std::string order = "decl";
    std::vector<char*> arguments(argv, argv + argc);
    arguments.insert(arguments.end(), {option.data(), order.data()});
    return run_catch(static_cast<int>(arguments.size()), arguments.data());
}
