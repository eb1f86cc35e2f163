/// Options that are declared once.
///
/// Each request has a function `options_of`, which lists its options and binds them to its members.
/// The command's flags, the config keys, Python's keywords and the manual's tables are all made
/// from those lists. An option's type and default are those of its member:
///
///     {.name = "effort", .field = options.effort, .help = "Trades time for evenness",
///      .least = 1, .most = 9}
#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "epitome/core/error.hpp"

namespace epitome {

/// In the order of the alternatives of `OptionValue`. A count is a whole number from 0.
enum class OptionType { flag, count, real, word, words, numbers };

using OptionValue = std::variant<bool, std::uint64_t, double, std::string, std::vector<std::string>,
                                 std::vector<double>>;

using OptionValues = std::map<std::string, OptionValue>;

/// Where an option's value goes. It refers to a member, which must outlive it.
class OptionField {
public:
    /// A member that is a bool, a whole number, or another alternative of `OptionValue`. What it
    /// holds now is the default.
    template <class T>
        requires(!std::same_as<std::remove_const_t<T>, OptionField>)
    OptionField(T& member)
        : OptionField(
              taking<Value<T>>([&member](auto const& value) { member = static_cast<T>(value); })) {
        default_ = static_cast<Value<T>>(member);
        bound_by<T>();
    }

    /// A member without a default.
    template <class T>
    OptionField(std::optional<T>& member)
        : OptionField(
              taking<Value<T>>([&member](auto const& value) { member = static_cast<T>(value); })) {
        bound_by<T>();
    }

    /// A value of the type `T` that `take` interprets. It may throw InputError.
    template <class T, class Take>
    [[nodiscard]] static OptionField taking(Take take, std::optional<OptionValue> usual = {}) {
        return {static_cast<OptionType>(OptionValue(T()).index()),
                [take](OptionValue const& value) { take(std::get<T>(value)); }, std::move(usual)};
    }

private:
    friend struct Option;

    template <class T>
    using Value = std::conditional_t<std::integral<T> && !std::same_as<T, bool>, std::uint64_t, T>;

    OptionField(OptionType type, std::function<void(OptionValue const&)> assign,
                std::optional<OptionValue> usual)
        : type_(type), assign_(std::move(assign)), default_(std::move(usual)) {}

    template <class T>
    void bound_by() {
        if constexpr (std::integral<T>) {
            largest_count_ = std::numeric_limits<T>::max();
        }
    }

    OptionType type_;
    std::function<void(OptionValue const&)> assign_;
    std::optional<OptionValue> default_;
    std::uint64_t largest_count_ = std::numeric_limits<std::uint64_t>::max();
};

struct Option {
    /// Such as "min-votes". The flag has "--" before it; the key and the keyword have '_' for '-'.
    std::string name;
    OptionField field;
    std::string help;              ///< One phrase, without the default and the choices.
    std::string placeholder = {};  ///< What stands for the value, or for one item, in a help text.

    double least = 0;  ///< Bounds on a count, a real, or each of some numbers.
    double most = std::numeric_limits<double>::infinity();
    std::vector<std::string> choices = {};  ///< The only words allowed, if there are any.
    std::vector<std::string> methods =
        {};  ///< The only methods that it bears on, if there are any.

    bool names_files = false;   ///< Its words are paths, which a config takes from its own folder.
    bool takes_shares = false;  ///< Its numbers may also be typed as 80/20, 80:20 or 80%,20%.
    std::string excludes = {};  ///< An option that cannot be given with this one.
    std::string flag = {};      ///< The flag's name, where it differs.

    bool takes_random = false;  ///< Its count may be typed as "random", which draws one.
    /// If set, its numbers may be typed with names, as train=80,test=20, and the names go here.
    std::vector<std::string>* item_names = nullptr;
    /// If set, each value that is stored is also noted here, by the option's name.
    OptionValues* log = nullptr;

    [[nodiscard]] OptionType type() const { return field.type_; }

    /// As a user would type it. Empty if there is none, or if it only stands for "not given".
    [[nodiscard]] std::string default_text() const;

    /// The help, with the choices and the default.
    [[nodiscard]] std::string description() const;

    /// The greatest count that both `most` and the member allow.
    [[nodiscard]] std::uint64_t largest_count() const;

    /// Such as "a whole number from 1 to 9".
    [[nodiscard]] std::string expected() const;

    /// Checks a value of this option's type, and stores it. Throws InputError.
    void set(OptionValue value) const;

    /// The value that a user means by `text`, in which commas divide a list. Throws InputError.
    [[nodiscard]] OptionValue parse(std::string_view text) const;

    /// `set` of `parse`, and the items' names if there are any.
    void set_typed(std::string_view text) const;
};

using Options = std::vector<Option>;

/// The options of `first`, and then those of `second`.
[[nodiscard]] Options operator+(Options first, Options const& second);

/// The same options, which note their values in `log`.
[[nodiscard]] Options logged(Options options, OptionValues& log);

/// Throws InputError, with the nearest name, if there is no such option.
[[nodiscard]] Option const& find_option(Options const& options, std::string_view name);

}  // namespace epitome
