#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>

#include "experiments/code.hpp"
#include "io/files.hpp"

namespace epitome::experiments {

/// What a rank needs to run the users' code. Rank 0 reads it and sends it to the others.
struct CodeFiles {
    std::string folder;                          ///< The config's, as an absolute path.
    std::map<std::string, std::string> sources;  ///< Python's, by their names in the config.

    /// Throws InputError if a Python file cannot be read or a command cannot be found.
    [[nodiscard]] static CodeFiles read(std::span<Code const> all, io::Path const& folder);

    /// A line for `parse_fingerprints` for each piece of code, under its title. That of a function
    /// covers its name and its whole file, and another line covers the modules that it imports from
    /// the same folder. That of a command covers its words, and the files that they name.
    [[nodiscard]] std::string fingerprints(std::span<Code const> all) const;

    auto fields() { return std::tie(folder, sources); }
};

}  // namespace epitome::experiments
