# Also right: its own words for every rule but the third.


def differences(old, new):
    count = abs(len(old) - len(new))
    for a, b in zip(old.lower(), new.lower()):
        if a != b:
            count += 1
    return count


def complaint(login, old, new):
    if len(new) < 6:
        return "Too short: use 6 or more characters"
    if not any(c.islower() for c in new):
        return "It needs both upper case and lower case letters!"
    if not any(c.isupper() for c in new):
        return "Password must contain at least one upper case letter."
    if new.isalpha():
        return "Add a digit (0-9) or a symbol."
    if new.lower() in (login.lower(), login.lower()[::-1]):
        return f"That is too much like {login}."
    if differences(old, new) < 3:
        return "Too close to the old password."
    return None


def ask_twice():
    for attempt in range(3):
        new = input("Enter new password: ")
        copy = input("Confirm new password: ")
        if new == copy:
            return new
        print("New passwords do not match!")
        if attempt < 2:
            print("Try again.")
    return None


print("=" * 45)
print("Password Checker")
print("-" * 45)
login = input("Enter the login name: ")
old = input("Enter your current password: ")
new = ask_twice()
if new is None:
    print("Password not changed.")
elif complaint(login, old, new):
    print(complaint(login, old, new))
    print("Password not acceptable.")
    print("Password not changed.")
else:
    print("Password changed.")
print("Done.")
