// Shows the values and exceptions of C++ in the call protocol's JSON. It needs only C++11.
//
// A type is known by what it can do, and not by its name. So this file needs no container's header,
// and a student's own `vector` or `list` stays unambiguous under `using namespace std`.

#include <cxxabi.h>

#include <exception>
#include <iostream>
#include <new>
#include <sstream>
#include <string>
#include <type_traits>
#include <typeinfo>
#include <utility>

#include "fairmark-runtime.h"

namespace fairmark {

// Of the overloads that fit a type, the one with the highest rank is chosen.
template <int N> struct Rank : Rank<N - 1> {};
template <> struct Rank<0> {};
typedef Rank<9> Best;

template <bool Holds> using If = typename std::enable_if<Holds>::type;
template <class T> using Plain = typename std::decay<T>::type;

template <class T> void write(T &&value);

inline void write_text(const std::string &text) { fairmark_write_text(text.data(), text.size()); }

inline std::string name_of(const std::type_info &type)
{
    char *readable = abi::__cxa_demangle(type.name(), nullptr, nullptr, nullptr);
    std::string name = readable ? readable : type.name();
    __builtin_free(readable);
    return name.substr(0, name.find('<'));
}

template <class Iterator, class End> void write_items(Iterator item, End end)
{
    fairmark_write("[");
    for (const char *comma = ""; item != end; ++item, comma = ",") {
        fairmark_write(comma);
        fairmark::write(*item);
    }
    fairmark_write("]");
}

template <class A, class B> void write_pair(A &first, B &second)
{
    fairmark_write("[");
    fairmark::write(first);
    fairmark_write(",");
    fairmark::write(second);
    fairmark_write("]");
}

template <class T> If<std::is_arithmetic<T>::value> write_as(T &value, Rank<9>)
{
    Plain<T> number = value;
    if (std::is_same<Plain<T>, bool>::value)
        return fairmark_write(number != 0 ? "true" : "false");
    fairmark_kind kind = std::is_same<Plain<T>, char>::value ? FAIRMARK_CHAR
                         : std::is_floating_point<T>::value  ? FAIRMARK_REAL
                         : std::is_signed<T>::value          ? FAIRMARK_SIGNED
                                                             : FAIRMARK_UNSIGNED;
    fairmark_write_scalar(kind, &number, sizeof number);
}

template <class T> If<std::is_enum<T>::value> write_as(T &value, Rank<9>)
{
    fairmark::write(static_cast<long long>(value));
}

template <class T>
If<std::is_convertible<T &, const char *>::value && !std::is_class<T>::value> write_as(T &value,
                                                                                       Rank<9>)
{
    const char *text = value;
    fairmark_write_scalar(FAIRMARK_STRING, &text, sizeof text);
}

template <class T> If<std::is_array<T>::value> write_as(T &items, Rank<8>)
{
    write_items(items + 0, items + std::extent<T>::value);
}

// std::string and std::string_view
template <class T>
auto write_as(T &text, Rank<8>) -> decltype(void(T::traits_type::length(text.data())))
{
    write_text(std::string(text.data(), text.size()));
}

// A pointer has a length only if it is an array that the case gave.
template <class T>
auto write_as(T &pointer, Rank<7>)
    -> decltype(If<std::is_pointer<T>::value &&
                   std::is_object<typename std::remove_pointer<T>::type>::value>(),
                void(sizeof *pointer))
{
    long long count = fairmark_count(pointer);
    if (count >= 0)
        write_items(pointer, pointer + count);
    else
        fairmark_write_scalar(FAIRMARK_POINTER, &pointer, sizeof pointer);
}

template <class T>
auto write_as(T &map, Rank<7>) -> decltype(void(sizeof(typename T::mapped_type)), void(map.begin()))
{
    const char *comma = "";
    fairmark_write("{\"dict\": [");
    for (auto &&entry : map) {
        fairmark_write(comma);
        write_pair(entry.first, entry.second);
        comma = ",";
    }
    fairmark_write("]}");
}

template <class T>
auto write_as(T &set, Rank<6>) -> decltype(void(sizeof(typename T::key_type)), void(set.begin()))
{
    fairmark_write("{\"set\": ");
    write_items(set.begin(), set.end());
    fairmark_write("}");
}

template <class T> auto write_as(T &pair, Rank<6>) -> decltype(void(sizeof(typename T::first_type)))
{
    fairmark_write("{\"tuple\": ");
    write_pair(pair.first, pair.second);
    fairmark_write("}");
}

template <class T>
auto write_as(T &optional, Rank<6>) -> decltype(void(optional.has_value()), void(*optional))
{
    optional.has_value() ? fairmark::write(*optional) : fairmark_write("null");
}

// Every other pointer, smart ones too. They must not reach `<<`, which would print an address.
template <class T>
auto write_as(T &pointer, Rank<5>)
    -> decltype(void(sizeof(typename T::element_type)), void(pointer.get()))
{
    fairmark_write(pointer.get() ? "{\"object\": \"pointer\"}" : "null");
}

template <class T> If<std::is_pointer<T>::value> write_as(T &pointer, Rank<5>)
{
    fairmark_write(pointer ? "{\"object\": \"pointer\"}" : "null");
}

// A standard sequence is a list, even if the student has written a `<<` for it.
template <class T>
auto write_as(T &items, Rank<4>)
    -> decltype(void(sizeof(typename T::allocator_type)), void(items.cbegin()))
{
    write_items(items.cbegin(), items.cend());
}

// What `v[0]` gives for a std::vector<bool>.
template <class T> auto write_as(T &bit, Rank<4>) -> decltype(void(bit.flip()), void(bool(bit)))
{
    fairmark::write(bool(bit));
}

template <class T>
auto text_of(T &value, Rank<1>)
    -> decltype(void(std::declval<std::ostream &>() << value), std::string())
{
    std::ostringstream text;
    static_cast<std::ostream &>(text) << value;
    return text.str();
}

template <class T> auto write_as(T &value, Rank<3>) -> decltype(void(text_of(value, Best())))
{
    std::string text = text_of(value, Best());
    fairmark_write("{\"instance\": {\"class\": ");
    write_text(name_of(typeid(T)));
    fairmark_write(", \"items\": [");
    write_text(text);
    fairmark_write("]}}");
}

// std::array. A student's class is not shown by its items: one that also had a `<<` would differ.
template <class T>
auto write_as(T &items, Rank<2>)
    -> decltype(void(std::tuple_size<Plain<T>>::value), void(items.begin()))
{
    write_items(items.begin(), items.end());
}

template <std::size_t Index, class T> If<Index == std::tuple_size<T>::value> write_from(T &) {}

template <std::size_t Index, class T> If<Index != std::tuple_size<T>::value> write_from(T &tuple)
{
    using std::get;
    fairmark_write(Index ? "," : "");
    fairmark::write(get<Index>(tuple));
    fairmark::write_from<Index + 1>(tuple);
}

template <class T> If<sizeof(std::tuple_size<Plain<T>>) != 0> write_as(T &tuple, Rank<1>)
{
    fairmark_write("{\"tuple\": [");
    fairmark::write_from<0>(tuple);
    fairmark_write("]}");
}

template <class T> void write_as(T &, Rank<0>)
{
    fairmark_write("{\"object\": ");
    write_text(name_of(typeid(T)));
    fairmark_write("}");
}

template <class T> void write(T &&value) { write_as(value, Best()); }

// `(expression), Show()` writes the expression's value. One with none gets the built-in comma.
struct Show {};

template <class T>
If<!std::is_base_of<std::ios_base, Plain<T>>::value && !std::is_same<Plain<T>, bool>::value>
operator,(T &&value, Show)
{
    fairmark_write("\"returned\": ");
    fairmark::write(value);
}

// A case may expect a bool as `std::cout` prints it.
template <class T> If<std::is_same<T, bool>::value> operator,(T value, Show)
{
    fairmark_write(value ? "\"returned\": true, \"text\": \"1\""
                         : "\"returned\": false, \"text\": \"0\"");
}

// In the Itanium ABI, which GCC and Clang use, a class with one base points to it from here.
inline const std::type_info *base_of(const std::type_info *type)
{
    bool has_one = name_of(typeid(*type)) == "__cxxabiv1::__si_class_type_info";
    return has_one ? *reinterpret_cast<const std::type_info *const *>(type + 1) : nullptr;
}

// Writes the exception that is being handled.
inline void raised()
{
    const std::type_info *type = abi::__cxa_current_exception_type();
    std::string message;
    try {
        throw;
    } catch (const std::exception &error) {
        message = error.what();
    } catch (const std::string &text) {
        message = text;
    } catch (const char *text) {
        message = text;
    } catch (...) {
    }
    fairmark_discard();
    fairmark_write("\"raised\": ");
    write_text(*type == typeid(std::string) ? "std::string" : name_of(*type));
    fairmark_write(", \"message\": ");
    write_text(message.substr(0, 300));
    fairmark_write(", \"bases\": [");
    for (const char *comma = ""; (type = base_of(type)); comma = ",") {
        fairmark_write(comma);
        write_text(name_of(*type));
    }
    fairmark_write("]");
}

inline void send()
{
    std::cout.flush();
    fairmark_send();
}

} // namespace fairmark
