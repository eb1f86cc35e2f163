#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "epitome/median/correspondence.hpp"

namespace epitome {

/// The value of a name that is a whole number in its usual spelling: "7", but not "07" or "7.0".
[[nodiscard]] std::optional<std::int64_t> whole_number(std::string_view name);

/// The names of one side's elements. They are numbered by value if all are numbers, else by their
/// bytes, so the order in which they came has no effect. Consecutive whole numbers take no memory.
class ElementNames {
public:
    ElementNames() = default;
    /// `names` must be distinct.
    explicit ElementNames(std::vector<std::string> const& names);
    /// The same, and `elements` receives the number of each name. A `stem` is put before each, and
    /// must start no number.
    ElementNames(std::span<std::string_view const> names, std::vector<Element>& elements,
                 std::string_view stem = {});
    [[nodiscard]] static ElementNames counted_from(std::int64_t first, std::size_t count);

    [[nodiscard]] std::size_t size() const { return size_; }
    [[nodiscard]] std::string operator[](Element element) const;
    /// Unless they `are_counted()`, each name is the stem that all share and then its own ending.
    /// Numbers have no stem.
    [[nodiscard]] std::string_view stem() const { return stem_; }
    [[nodiscard]] std::string_view ending(Element element) const {
        return {text_.data() + starts_[element], starts_[element + 1] - starts_[element]};
    }
    [[nodiscard]] std::string_view all_endings() const { return text_; }

    /// Starts to bring a name into the processor's cache: where it lies, and a while later its
    /// text.
    void prefetch_place(Element element) const {
        __builtin_prefetch(starts_.data() + (are_counted() ? 0 : element));
    }
    void prefetch(Element element) const {
        if (!are_counted()) {
            __builtin_prefetch(text_.data() + starts_[element]);
            __builtin_prefetch(text_.data() + starts_[element + 1]);
        }
    }

    /// The element of that name, or `unmatched`.
    [[nodiscard]] Element find(std::string_view name) const;
    [[nodiscard]] Element find(std::int64_t number) const;
    /// For each element, the element of the same name in `other`, or `unmatched`.
    [[nodiscard]] std::vector<Element> found_in(ElementNames const& other) const;

    /// Whether the names are consecutive whole numbers.
    [[nodiscard]] bool are_counted() const { return starts_.empty(); }
    [[nodiscard]] bool are_numbers() const { return are_counted() || !values_.empty(); }
    /// The name's value. Needs `are_numbers()`.
    [[nodiscard]] double value(Element element) const;
    /// The `whole_number` of the element's name.
    [[nodiscard]] std::optional<std::int64_t> number(Element element) const;

private:
    std::int64_t first_ = 0;
    std::size_t size_ = 0;
    std::string stem_;
    std::string text_;
    std::vector<std::size_t> starts_;  ///< Of each ending in `text_`, and their end.
    std::vector<double> values_;
};

}  // namespace epitome
