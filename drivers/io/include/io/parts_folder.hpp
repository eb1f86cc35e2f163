#pragma once

#include <cstddef>
#include <deque>
#include <string>
#include <vector>

#include "io/files.hpp"

namespace epitome::io {

/// The files part-0.csv, part-1.csv, ... of a split, or files of the parts' names, in a folder that
/// is made if need be. Without a commit nothing stays behind, not even a new folder.
class PartsFolder {
public:
    /// The parts take the extension of `table`. Throws InputError if the folder cannot be made.
    PartsFolder(Path folder, Path const& table);
    PartsFolder(PartsFolder const&) = delete;
    PartsFolder& operator=(PartsFolder const&) = delete;
    ~PartsFolder() { discard(); }

    /// Call before the work. Throws InputError unless each part passes `check_output`.
    void prepare(std::size_t parts, std::vector<std::string> names);

    [[nodiscard]] Path path_of(std::size_t part) const;

    /// Opens one file a part. Call it once.
    [[nodiscard]] std::deque<OutputFile>& open();

    /// Puts all the parts on disk, and only then gives them their names.
    void commit();

private:
    void discard() noexcept;

    Path folder_;
    std::size_t parts_ = 0;
    std::vector<std::string> names_;  ///< Empty if the parts have none.
    std::string extension_;
    std::vector<Path> new_folders_;  ///< Innermost first.
    std::deque<Leftover> leftovers_;
    std::deque<OutputFile> files_;
};

}  // namespace epitome::io
