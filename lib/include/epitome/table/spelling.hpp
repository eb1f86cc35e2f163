/// What one trimmed cell of text may stand for.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace epitome {

/// A cell's value under two conventions, either of which may not fit it.
struct Readings {
    std::optional<double> first;   ///< With a decimal point, or the day first.
    std::optional<double> second;  ///< With a decimal comma, or the month first.
    std::string unit = {};         ///< Such as "kg", "%" or "$".

    [[nodiscard]] bool any() const { return first || second; }
};

/// A quick test that most words and IDs fail, and that each number in digits and each date passes.
[[nodiscard]] bool may_be_value(std::string_view cell);

/// Also with thousands separators, a unit, a currency sign, and accountants' negatives.
[[nodiscard]] Readings number_readings(std::string_view cell);

/// Seconds since 1970 of a date with or without a time, or since midnight of a time alone.
[[nodiscard]] Readings date_readings(std::string_view cell);

/// Empty, "NA", "?" and the like, in any letter case.
[[nodiscard]] bool is_missing_mark(std::string_view cell);

/// Also "-", "none" and the like, which among words may be words.
[[nodiscard]] bool is_missing_number_mark(std::string_view cell);

}  // namespace epitome
