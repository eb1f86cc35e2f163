/// Values as bytes, for another rank or for the scratch file of the same program.
///
/// It takes what can be copied as bytes, strings, vectors, maps, and any type whose `fields()`
/// gives a tuple of references to such.
#pragma once

#include <cstddef>
#include <cstring>
#include <map>
#include <string>
#include <string_view>
#include <tuple>
#include <type_traits>
#include <vector>

namespace epitome::detail {

template <class T>
concept HasFields = requires(T value) { value.fields(); };

template <class T>
concept IsMap = requires { typename T::mapped_type; };

/// Appends to `bytes`. It does not change `value`.
template <class T>
void pack(T& value, std::string& bytes) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        bytes.append(reinterpret_cast<char const*>(&value), sizeof value);
    } else if constexpr (HasFields<T>) {
        std::apply([&](auto&... field) { (pack(field, bytes), ...); }, value.fields());
    } else {
        std::size_t const size = value.size();
        pack(size, bytes);
        if constexpr (IsMap<T>) {
            for (auto& [key, entry] : value) {
                pack(key, bytes);
                pack(entry, bytes);
            }
        } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
            bytes.append(reinterpret_cast<char const*>(value.data()), size * sizeof value[0]);
        } else {
            for (auto& entry : value) {
                pack(entry, bytes);
            }
        }
    }
}

/// Takes from the front of `bytes`.
template <class T>
void unpack(std::string_view& bytes, T& value) {
    if constexpr (std::is_trivially_copyable_v<T>) {
        std::memcpy(&value, bytes.data(), sizeof value);
        bytes.remove_prefix(sizeof value);
    } else if constexpr (HasFields<T>) {
        std::apply([&](auto&... field) { (unpack(bytes, field), ...); }, value.fields());
    } else {
        std::size_t size = 0;
        unpack(bytes, size);
        if constexpr (IsMap<T>) {
            value.clear();
            for (typename T::key_type key{}; size > 0; --size) {
                unpack(bytes, key);
                unpack(bytes, value[key]);
            }
        } else if constexpr (std::is_trivially_copyable_v<typename T::value_type>) {
            value.resize(size);
            bytes.remove_prefix(
                bytes.copy(reinterpret_cast<char*>(value.data()), size * sizeof value[0]));
        } else {
            value.resize(size);
            for (auto& entry : value) {
                unpack(bytes, entry);
            }
        }
    }
}

}  // namespace epitome::detail
