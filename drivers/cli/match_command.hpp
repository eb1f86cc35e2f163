#pragma once

#include <string>

#include "console.hpp"
#include "io/match_input.hpp"

namespace epitome::cli {

struct MatchArguments {
    CommonArguments common;
    io::MatchFiles files;
    std::string format;    ///< Empty leaves it to the output's extension.
    MatchRequest request;  ///< With the options alone, as the files are not yet read.
};

ExitStatus match_command(MatchArguments const& arguments);

}  // namespace epitome::cli
