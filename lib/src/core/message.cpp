#include "epitome/core/message.hpp"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

namespace epitome {
namespace {

std::string prefix(Location const& location) {
    if (location.line == 0) {
        return location.file.empty() ? "" : location.file + ": ";
    }
    return location.file.empty() ? fmt::format("line {}: ", location.line)
                                 : fmt::format("{}:{}: ", location.file, location.line);
}

}  // namespace

std::string as_flag(OptionMention const& option) {
    if (option.value.empty()) {
        return "--" + option.name;
    }
    bool const needs_quotes = option.value.find_first_of(" ;|&<>()*") != std::string::npos;
    return fmt::format("--{0} {2}{1}{2}", option.name, option.value, needs_quotes ? "'" : "");
}

std::string as_key(OptionMention const& option) {
    auto key = option.name;
    std::ranges::replace(key, '-', '_');
    return fmt::format("'{}{}{}'", key, option.value.empty() ? "" : ": ", option.value);
}

Message::Message(std::string text) {
    if (!text.empty()) {
        pieces_.emplace_back(std::move(text));
    }
}

Message::Message(char const* text) : Message(std::string(text)) {}

Message::Message(OptionMention option) : pieces_{std::move(option)} {}

Message::Message(Location location, Message const& message) : location_(std::move(location)) {
    *this += message;
}

std::string Message::worded(OptionSpelling spelling) const {
    auto words = prefix(location_);
    for (auto const& piece : pieces_) {
        auto const* const option = std::get_if<OptionMention>(&piece);
        words += option != nullptr ? spelling(*option) : std::get<std::string>(piece);
    }
    return words;
}

Message& Message::operator+=(Message const& more) {
    if (auto place = prefix(more.location_); !place.empty()) {
        pieces_.emplace_back(std::move(place));
    }
    pieces_.insert(pieces_.end(), more.pieces_.begin(), more.pieces_.end());
    return *this;
}

Message operator+(Message first, Message const& second) {
    first += second;
    return first;
}

Message mention(std::string option, std::string value) {
    return Message(OptionMention{std::move(option), std::move(value)});
}

}  // namespace epitome
