#pragma once

// Defines a struct's JSON from one list of its members. For .cpp files only.
//
// An absent optional is written as null. On reading, a member that is missing or null keeps its
// default, and one of the wrong shape throws JsonShapeError.

#include "protocol/json.h"

#include <nlohmann/json.hpp>

#include <concepts>
#include <limits>
#include <map>
#include <optional>
#include <utility>
#include <vector>

namespace scevd::fields {

void expect(bool holds, const char *shape, const Json &found);

inline void readKey(const std::string &text, std::string &key) { key = text; }
void readKey(const std::string &text, std::uint32_t &key);
inline std::string keyText(const std::string &key) { return key; }
inline std::string keyText(std::uint32_t key) { return std::to_string(key); }

void read(const Json &json, bool &value);
void read(const Json &json, double &value);
void read(const Json &json, std::string &value);
inline void read(const Json &json, Json &value) { value = json; }
template <class T> void read(const Json &json, std::optional<T> &value);
template <class T> void read(const Json &json, std::vector<T> &values);
template <class K, class T> void read(const Json &json, std::map<K, T> &values);

template <class T> void read(const Json &json, T &value) {
  if constexpr (std::integral<T>) {
    static const std::string shape = "a whole number from " +
                                     std::to_string(std::numeric_limits<T>::min()) + " to " +
                                     std::to_string(std::numeric_limits<T>::max());
    expect(json.is_number_unsigned()
               ? std::in_range<T>(json.get<std::uint64_t>())
               : json.is_number_integer() && std::in_range<T>(json.get<std::int64_t>()),
           shape.c_str(), json);
    value = json.get<T>();
  } else {
    from_json(json, value);
  }
}

template <class T> void readNamed(const Json &json, std::string_view name, T &value) {
  try {
    read(json, value);
  } catch (const JsonShapeError &error) {
    throw JsonShapeError(std::string(name) + ": " + error.what());
  }
}

template <class T> void read(const Json &json, std::optional<T> &value) {
  if (json.is_null())
    value.reset();
  else
    read(json, value.emplace());
}

template <class T> void read(const Json &json, std::vector<T> &values) {
  expect(json.is_array(), "an array", json);
  values.clear();
  values.reserve(json.size());
  for (const Json &element : json)
    read(element, values.emplace_back());
}

template <class K, class T> void read(const Json &json, std::map<K, T> &values) {
  expect(json.is_object(), "an object", json);
  values.clear();
  for (const auto &[name, element] : json.get_ref<const Json::object_t &>()) {
    K key{};
    readKey(name, key);
    readNamed(element, name, values[key]);
  }
}

template <class T> Json write(const T &value) { return Json(value); }

template <class T> Json write(const std::optional<T> &value) {
  return value ? write(*value) : Json();
}

template <class K, class T> Json write(const std::map<K, T> &values) {
  Json json = Json::object();
  for (const auto &[key, value] : values)
    json[keyText(key)] = write(value);
  return json;
}

/// `signed` cannot be a member's name in C++.
constexpr std::string_view wireName(std::string_view member) {
  return member == "isSigned" ? "signed" : member;
}

template <class T> void readMember(const Json &object, std::string_view member, T &value) {
  if (const auto found = object.find(wireName(member)); found != object.end() && !found->is_null())
    readNamed(*found, wireName(member), value);
}

template <class T> void writeMember(Json &object, std::string_view member, const T &value) {
  object.get_ref<Json::object_t &>().emplace(wireName(member), write(value));
}

template <class Enum>
void readEnum(const Json &json, Enum &value, std::initializer_list<const char *> names) {
  std::string shape = "one of";
  for (const char *const &name : names) {
    if (json.is_string() && json.get_ref<const std::string &>() == name) {
      value = static_cast<Enum>(&name - names.begin());
      return;
    }
    shape.append(" '").append(name).append("'");
  }
  expect(false, shape.c_str(), json);
}

} // namespace scevd::fields

// NOLINTBEGIN(bugprone-macro-parentheses)
#define SCEVD_READ_MEMBER(member) fields::readMember(json, #member, value.member);
#define SCEVD_WRITE_MEMBER(member) fields::writeMember(json, #member, value.member);

#define SCEVD_DEFINE_JSON(Type, ...)                                                               \
  void to_json(Json &json, const Type &value) {                                                    \
    json = Json::object();                                                                         \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(SCEVD_WRITE_MEMBER, __VA_ARGS__))                     \
  }                                                                                                \
  void from_json(const Json &json, Type &value) {                                                  \
    fields::expect(json.is_object(), "an object", json);                                           \
    NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(SCEVD_READ_MEMBER, __VA_ARGS__))                      \
  }

/// The names are in the order of the enumerators.
#define SCEVD_DEFINE_JSON_ENUM(Type, ...)                                                          \
  void to_json(Json &json, const Type &value) {                                                    \
    json = std::array{__VA_ARGS__}.at(static_cast<std::size_t>(value));                            \
  }                                                                                                \
  void from_json(const Json &json, Type &value) { fields::readEnum(json, value, {__VA_ARGS__}); }
// NOLINTEND(bugprone-macro-parentheses)
