/// Reads XML that repeats the markup of a stretch which the parser has accepted.
///
/// Programs write all records of a file alike, and only the values differ. If the markup is the
/// same byte for byte, and no value has a letter that means anything to XML, then the parser would
/// find the same elements again. To see that takes a tenth of its time.
#pragma once

#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace epitome::io {

class XmlPattern {
public:
    /// `text` is well-formed UTF-8 from the end of one tag to the end of another. There is no
    /// pattern unless it has only tags and plain values, and leaves the same elements open as it
    /// finds.
    [[nodiscard]] static std::optional<XmlPattern> of(std::string_view text);

    /// If `text` starts with the pattern, this takes it off and replaces the values.
    bool take_from(std::string_view& text);

    /// Each attribute's value and each text that is not blank, in order.
    [[nodiscard]] std::span<std::string_view const> values() const { return values_; }

private:
    std::vector<std::string_view> markup_;  ///< Before each value, and after the last.
    std::vector<std::string_view> values_;
};

}  // namespace epitome::io
