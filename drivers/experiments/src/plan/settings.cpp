#include "experiments/settings.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "epitome/core/ensure.hpp"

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

std::vector<io::Path> Settings::paths(std::string_view key) const {
    auto const folder = io::Path(location_->file).parent_path();
    std::vector<io::Path> resolved;
    for (auto const& name : names(key)) {
        std::error_code ignored;
        bool const is_for_shell = name.starts_with('~') || name.find('*') != std::string::npos;
        if (!exists(resolved.emplace_back(folder / name), ignored) && is_for_shell) {
            reject(key, fmt::format("there is no {}: a config does not expand * or ~", name));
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
