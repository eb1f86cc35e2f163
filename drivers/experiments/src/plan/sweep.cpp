#include "experiments/sweep.hpp"

#include <algorithm>
#include <iterator>
#include <numeric>
#include <unordered_map>
#include <utility>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "config/yaml.hpp"

namespace epitome::experiments {
namespace {

constexpr std::size_t max_entries = 1'000;

Axis default_of(Key const& key) {
    return key.fallback.empty() ? nullptr : read_axis(key, config::parse_yaml(key.fallback, ""));
}

std::string without_folders(Value const& paths) {
    auto names = paths.words;
    for (auto& name : names) {
        io::Path const path = name;
        name = (path.has_filename() ? path : path.parent_path()).filename();
    }
    return fmt::to_string(fmt::join(names, ","));
}

}  // namespace

Sweep::Sweep(std::vector<Key> keys, std::size_t max_size)
    : keys_(std::move(keys)), alphabetical_(keys_.size()), max_size_(max_size) {
    std::ranges::transform(keys_, std::back_inserter(defaults_), default_of);
    std::iota(alphabetical_.begin(), alphabetical_.end(), 0);
    std::ranges::sort(alphabetical_, {}, [&](std::size_t key) { return keys_[key].name; });
}

Sweep::Axes Sweep::axes_in(config::Node const& entry) const {
    auto axes = defaults_;
    for (std::size_t key = 0; key < keys_.size(); ++key) {
        if (auto const* const node = entry.find(keys_[key].name)) {
            axes[key] = read_axis(keys_[key], *node);
        }
    }
    return axes;
}

void Sweep::add(Axes axes, Location const& location) {
    double count = 1;
    for (auto const& axis : axes) {
        count *= axis ? static_cast<double>(axis->size()) : 1;
    }
    if (count > static_cast<double>(max_size_ - size_)) {
        throw InputError(location, fmt::format("this sweep has {} settings; the limit is {}",
                                               count + static_cast<double>(size_), max_size_));
    }
    if (entries_.size() == max_entries) {
        throw InputError(location, fmt::format("a list of more than {} entries", max_entries));
    }
    auto const first = std::exchange(size_, size_ + static_cast<std::size_t>(count));
    entries_.push_back({std::move(axes), std::make_unique<Location>(location), first});
}

Settings Sweep::at(std::size_t index) const {
    auto const& entry = *std::prev(std::ranges::upper_bound(entries_, index, {}, &Entry::first));
    auto offset = index - entry.first;
    std::vector<Value const*> values(keys_.size());
    for (auto key = keys_.size(); key-- > 0;) {
        if (auto const& axis = entry.axes[key]) {
            values[key] = &(*axis)[offset % axis->size()];
            offset /= axis->size();
        }
    }
    return {keys_, std::move(values), *entry.location};
}

std::unordered_map<std::string, std::size_t> Sweep::indices() const {
    std::unordered_map<std::string, std::size_t> found;
    for (std::size_t index = 0; index < size_; ++index) {
        if (auto const settings = at(index); !found.emplace(identity(settings), index).second) {
            throw InputError(settings.location(),
                             "an earlier entry already has the setting " + identity(settings));
        }
    }
    return found;
}

std::string Sweep::identity(Settings const& settings, Identity kind) const {
    std::string text;
    for (auto const key : alphabetical_) {
        auto const* const value = settings.values()[key];
        if (value == nullptr || keys_[key].only_selects_figures ||
            (kind == Identity::of_data && keys_[key].scope != Scope::data)) {
            continue;
        }
        if (!defaults_[key] || defaults_[key]->front().text != value->text) {
            bool const is_portable = kind == Identity::portable && keys_[key].type == Type::paths;
            text += fmt::format("{}{}={}", text.empty() ? "" : " ", keys_[key].name,
                                is_portable ? without_folders(*value) : value->text);
        }
    }
    return text;
}

std::vector<std::size_t> Sweep::given_keys() const {
    std::vector<std::size_t> given;
    for (std::size_t key = 0; key < keys_.size(); ++key) {
        auto const gives = [&](Entry const& entry) {
            return entry.axes[key] && entry.axes[key] != defaults_[key];
        };
        if (keys_[key].scope != Scope::run && std::ranges::any_of(entries_, gives)) {
            given.push_back(key);
        }
    }
    return given;
}

std::vector<Value const*> Sweep::values_of(std::size_t key) const {
    std::vector<Value const*> values;
    for (auto const& entry : entries_) {
        if (auto const& axis = entry.axes[key]) {
            for (auto const& value : *axis) {
                values.push_back(&value);
            }
        }
    }
    return values;
}

}  // namespace epitome::experiments
