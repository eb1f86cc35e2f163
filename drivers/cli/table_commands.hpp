/// `epitome split` and `epitome score`.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include "console.hpp"
#include "epitome/split/score.hpp"
#include "epitome/split/split.hpp"
#include "table_input.hpp"

namespace epitome::cli {

struct SplitArguments {
    CommonArguments common;
    TableArguments table;
    SplitOptions options = {.shares = {}};  ///< The shares are those of --parts.
    std::size_t folds = 0;
    io::Path extend;
    io::Path parts_folder;
};

struct ScoreArguments {
    CommonArguments common;
    TableArguments table;
    io::Path labels;
    std::string label_column;
    ScoreOptions options = {.measures = measure_names(), .random_baseline = true};
};

ExitStatus split_command(SplitArguments const& arguments);
ExitStatus score_command(ScoreArguments const& arguments);

}  // namespace epitome::cli
