/// Warnings and errors as data, which each front end puts into its own words.
///
/// A message names an option by its identity, so that the command can say `--decimal comma`, a
/// config `decimal: comma` and Python `decimal="comma"`:
///
///     "this cell has two readings. Say which with " + mention("decimal", "comma")
#pragma once

#include <cstddef>
#include <string>
#include <variant>
#include <vector>

namespace epitome {

/// Where in the user's input a fault lies. An empty file or a line of 0 means unknown.
struct Location {
    std::string file;
    std::size_t line = 0;  ///< Counted from 1.
};

struct OptionMention {
    std::string name;        ///< As the option is declared, such as "skip-footer".
    std::string value = {};  ///< Empty if the message suggests none.
};

/// How a front end writes an option.
using OptionSpelling = std::string (*)(OptionMention const&);

/// Such as "--skip-footer 2".
[[nodiscard]] std::string as_flag(OptionMention const& option);

/// Such as "'skip_footer: 2'".
[[nodiscard]] std::string as_key(OptionMention const& option);

class Message {
public:
    using Piece = std::variant<std::string, OptionMention>;

    Message() = default;
    Message(std::string text);
    Message(char const* text);
    explicit Message(OptionMention option);
    Message(Location location, Message const& message);

    [[nodiscard]] Location const& location() const { return location_; }
    [[nodiscard]] std::vector<Piece> const& pieces() const { return pieces_; }
    [[nodiscard]] bool empty() const { return pieces_.empty(); }

    /// "file:line: text", with as much of the location as is known.
    [[nodiscard]] std::string worded(OptionSpelling spelling = as_flag) const;

    /// The location of `more`, if it has one, becomes part of the text.
    Message& operator+=(Message const& more);

private:
    Location location_;
    std::vector<Piece> pieces_;
};

[[nodiscard]] Message operator+(Message first, Message const& second);

/// A message that consists of an option, to be joined with text.
[[nodiscard]] Message mention(std::string option, std::string value = {});

}  // namespace epitome
