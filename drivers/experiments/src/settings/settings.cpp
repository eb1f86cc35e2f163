#include "experiments/settings.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "core/ensure.hpp"

namespace epitome::experiments {

Settings::Settings(std::span<Key const> keys, std::vector<Value const*> values,
                   Location const& location)
    : keys_(keys), values_(std::move(values)), location_(&location) {}

Value const* Settings::find(std::string_view key) const {
    auto const found = std::ranges::find(keys_, key, &Key::name);
    ensure(found != keys_.end(), "a workload reads only the keys that it declares");
    return values_[static_cast<std::size_t>(found - keys_.begin())];
}

Value const& Settings::required(std::string_view key) const {
    auto const* const value = find(key);
    if (value == nullptr) {
        reject(key, fmt::format("the key '{}' is missing here", key));
    }
    return *value;
}

std::int64_t Settings::integer(std::string_view key) const {
    return static_cast<std::int64_t>(real(key));
}

double Settings::real(std::string_view key) const {
    return numbers(key).at(0);
}

bool Settings::flag(std::string_view key) const {
    return real(key) != 0;
}

std::string const& Settings::text(std::string_view key) const {
    return required(key).text;
}

std::vector<double> const& Settings::numbers(std::string_view key) const {
    return required(key).numbers;
}

std::vector<std::string> const& Settings::names(std::string_view key) const {
    return required(key).words;
}

bool Settings::lists(std::string_view key, std::string_view name) const {
    return has(key) && std::ranges::count(names(key), name) > 0;
}

std::string Settings::with_files_filled_in(std::string_view key, std::string name) const {
    for (std::string_view const placeholder : {"{files}", "{stem}"}) {
        if (auto const at = name.find(placeholder); at != std::string::npos && key != "files") {
            if (names("files").size() != 1) {
                reject(key,
                       fmt::format("{} needs one file or folder in each instance", placeholder));
            }
            io::Path const files = text("files");
            auto const stem = (files.has_filename() ? files : files.parent_path()).stem();
            name.replace(at, placeholder.size(),
                         (placeholder == "{files}" ? files : stem).string());
            // By the names alone, as "a.soc/.." must lead to the folder of that file.
            name = io::Path(name).lexically_normal().string();
        }
    }
    return name;
}

std::vector<io::Path> Settings::paths(std::string_view key) const {
    auto const folder = io::Path(location_->file).parent_path();
    std::vector<io::Path> resolved;
    for (auto const& name : names(key)) {
        std::error_code ignored;
        if (exists(resolved.emplace_back(folder / with_files_filled_in(key, name)), ignored)) {
            continue;
        }
        if (name.starts_with('~')) {
            reject(key, fmt::format("there is no {}: a config does not expand ~", name));
        }
        if (name.find('*') != std::string::npos) {
            reject(key, fmt::format("only 'files' takes a pattern. For a file beside each match, "
                                    "write {}: \"{{files}}/../NAME\"",
                                    key));
        }
    }
    return resolved;
}

void Settings::reject(std::string_view key, std::string const& message) const {
    auto const* const value = find(key);
    bool const is_written = value != nullptr && !value->location.file.empty();
    throw InputError(is_written ? value->location : *location_, message);
}

}  // namespace epitome::experiments
