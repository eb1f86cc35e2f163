#include "epitome/jobs/element_names.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <span>
#include <utility>

namespace epitome {
namespace {

template <class Number>
std::optional<Number> parse_all(std::string_view text) {
    Number value{};
    auto const* const end = text.data() + text.size();
    auto const parsed = std::from_chars(text.data(), end, value);
    return parsed.ec == std::errc{} && parsed.ptr == end ? std::optional(value) : std::nullopt;
}

std::optional<double> finite_number(std::string_view name) {
    auto const value = parse_all<double>(name);
    return value && std::isfinite(*value) ? value : std::nullopt;
}

/// Sorts names that are all numbers by value, then by spelling, and returns the values.
std::vector<double> sort_by_value(std::vector<std::string>& names) {
    std::vector<std::pair<double, std::string>> keyed;
    keyed.reserve(names.size());
    for (auto& name : names) {
        double const value = *finite_number(name);
        keyed.emplace_back(value, std::move(name));
    }
    std::ranges::sort(keyed);
    std::vector<double> values(keyed.size());
    for (std::size_t i = 0; i < keyed.size(); ++i) {
        values[i] = keyed[i].first;
        names[i] = std::move(keyed[i].second);
    }
    return values;
}

bool are_consecutive(std::span<std::string const> names) {
    auto const first = whole_number(names.front());
    for (std::size_t i = 0; first && i < names.size(); ++i) {
        if (whole_number(names[i]) != *first + static_cast<std::int64_t>(i)) {
            return false;
        }
    }
    return first.has_value();
}

}  // namespace

std::optional<std::int64_t> whole_number(std::string_view name) {
    constexpr std::size_t longest_without_overflow = 18;
    auto const digits = name.substr(name.starts_with('-') ? 1 : 0);
    if (digits.size() > longest_without_overflow || (digits.starts_with('0') && name != "0")) {
        return std::nullopt;
    }
    return parse_all<std::int64_t>(name);
}

ElementNames::ElementNames(std::vector<std::string> names)
    : size_(names.size()), names_(std::move(names)) {
    auto const is_number = [](std::string const& name) { return finite_number(name).has_value(); };
    if (names_.empty() || !std::ranges::all_of(names_, is_number)) {
        std::ranges::sort(names_);
        return;
    }
    values_ = sort_by_value(names_);
    if (are_consecutive(names_)) {
        *this = counted_from(*whole_number(names_.front()), size_);
    }
}

ElementNames ElementNames::counted_from(std::int64_t first, std::size_t count) {
    ElementNames names;
    names.first_ = first;
    names.size_ = count;
    return names;
}

std::string ElementNames::operator[](Element element) const {
    return are_counted() ? std::to_string(first_ + element) : names_[element];
}

Element ElementNames::find(std::string_view name) const {
    if (are_counted()) {
        auto const whole = whole_number(name);
        return whole ? find(*whole) : unmatched;
    }
    std::span<std::string const> candidates = names_;
    if (are_numbers()) {
        auto const equal = std::ranges::equal_range(values_, finite_number(name).value_or(0));
        candidates = candidates.subspan(equal.begin() - values_.begin(), equal.size());
    }
    auto const found = std::lower_bound(candidates.begin(), candidates.end(), name);
    bool const is_there = found != candidates.end() && *found == name;
    return is_there ? static_cast<Element>(&*found - names_.data()) : unmatched;
}

Element ElementNames::find(std::int64_t number) const {
    if (!are_counted()) {
        return find(std::to_string(number));
    }
    bool const is_there = number >= first_ && std::cmp_less(number - first_, size_);
    return is_there ? static_cast<Element>(number - first_) : unmatched;
}

std::vector<Element> ElementNames::found_in(ElementNames const& other) const {
    std::vector<Element> found(size_);
    for (Element i = 0; std::cmp_less(i, size_); ++i) {
        found[i] = are_counted() ? other.find(first_ + i) : other.find(names_[i]);
    }
    return found;
}

double ElementNames::value(Element element) const {
    return are_counted() ? static_cast<double>(first_ + element) : values_[element];
}

std::optional<std::int64_t> ElementNames::number(Element element) const {
    return are_counted() ? first_ + element : whole_number(names_[element]);
}

}  // namespace epitome
