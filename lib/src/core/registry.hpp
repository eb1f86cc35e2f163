#pragma once

#include <algorithm>
#include <deque>
#include <initializer_list>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "core/names.hpp"
#include "epitome/core/error.hpp"

namespace epitome::detail {

/// Entries with a `name`, which a program may add to from any thread. An entry never moves.
template <class Entry>
class Registry {
public:
    /// `kind`, such as "method", is for messages.
    Registry(std::string kind, std::initializer_list<Entry> built_in)
        : kind_(std::move(kind)), entries_(built_in) {}

    /// Throws InputError if the name is empty or taken.
    void add(Entry entry) {
        std::scoped_lock const lock(mutex_);
        auto const is_namesake = [&](Entry const& other) {
            return same_name(other.name, entry.name);
        };
        if (entry.name.empty() || std::ranges::any_of(entries_, is_namesake)) {
            throw InputError("a new " + kind_ + " needs a name of its own, not '" + entry.name +
                             "'");
        }
        entries_.push_back(std::move(entry));
    }

    /// Throws InputError, with the nearest name, if there is no such entry.
    [[nodiscard]] Entry const& at(std::string_view name) const {
        std::scoped_lock const lock(mutex_);
        return find_by_name(entries_, kind_, name);
    }

    [[nodiscard]] std::vector<std::string> names() const {
        std::scoped_lock const lock(mutex_);
        return names_of(entries_);
    }

private:
    std::string kind_;
    std::deque<Entry> entries_;
    mutable std::mutex mutex_;
};

}  // namespace epitome::detail
