#include "io/parts_folder.hpp"

#include <utility>

#include <fmt/format.h>

#include "epitome/core/error.hpp"

namespace epitome::io {
namespace {

namespace fs = std::filesystem;

/// All are open at once, and the usual limit of open files is 1,024.
constexpr std::size_t most_parts = 500;

}  // namespace

PartsFolder::PartsFolder(Path folder, Path const& table)
    : folder_(std::move(folder)),
      extension_(without_packing(table).has_extension()
                     ? without_packing(table).extension().string()
                     : ".csv") {
    std::error_code error;
    for (auto path = folder_;
         path.has_relative_path() && !fs::exists(fs::symlink_status(path, error));
         path = path.parent_path()) {
        new_folders_.push_back(path);
    }
    for (auto made = new_folders_.rbegin(); made != new_folders_.rend(); ++made) {
        leftovers_.emplace_back(*made);
    }
    fs::create_directories(folder_, error);
    if (error) {
        discard();
        throw InputError({folder_.string()}, "cannot make this folder: " + error.message());
    }
}

Path PartsFolder::path_of(std::size_t part) const {
    return folder_ / ((names_.empty() ? fmt::format("part-{}", part) : names_[part]) + extension_);
}

void PartsFolder::prepare(std::size_t parts, std::vector<std::string> names) {
    if (parts > most_parts) {
        throw InputError(mention("write-parts") +
                         fmt::format(" writes at most {} files, not {}", most_parts, parts));
    }
    names_ = std::move(names);
    for (; parts_ < parts; ++parts_) {
        check_output(path_of(parts_));
    }
    parts_ = parts;
    std::error_code ignored;
    if (names_.empty() && fs::exists(path_of(parts_), ignored)) {
        throw InputError({path_of(parts_).string()},
                         "this is left from a split into more parts, and would pass for one of the "
                         "new. Remove the old parts, or name another folder");
    }
}

std::deque<OutputFile>& PartsFolder::open() {
    for (std::size_t part = 0; part < parts_; ++part) {
        files_.emplace_back(path_of(part));
    }
    return files_;
}

void PartsFolder::commit() {
    for (auto& file : files_) {
        file.sync();
    }
    for (auto& file : files_) {
        file.commit();
    }
    new_folders_.clear();
}

void PartsFolder::discard() noexcept {
    files_.clear();
    for (auto const& folder : new_folders_) {
        std::error_code not_empty;
        fs::remove(folder, not_empty);
    }
}

}  // namespace epitome::io
