// The terminal that the HUD and the die share. It sends the server what was clicked or typed, and carries out
// the signed Screen that comes back. It knows no rules and keeps nothing that the next reply cannot restore.
// The script that includes it supplies ROLE, TITLE and the events.

// Whoever reads these keys can play as anybody: give this script away only with "Modify" turned off.
string KEY_1 = "{{KEY_1}}";
string KEY_2 = "{{KEY_2}}";
string KIT = "{{KIT}}";
string gServer = "{{SERVER}}";
integer gServerDate = {{SERVER_DATE}};

integer RELAY_CHANNEL = -7364501;
integer MAX_DIALOGS = 14;
integer MAX_CLICKS = 12;
integer CLICK_LIFE = 120;
float FIRST_RESEND = 5.0;
float LONGEST_RESEND = 30.0;

// The request in flight. A resend keeps its id, so the server acts on it once.
string gRequestId;
string gRequest;
integer gClickedAt; // 0 for a poll
float gResendGap;
list gTries; // when the last four requests went, since the server was last heard from
list gClicks; // when, fields
string gPollReason = "hello";
integer gClockError;
string gStopped;

// Seconds left. They count down because llGetTime grows coarse in a die that is left out for months.
float gPollIn;
float gResendIn;
float gHoldFor;
float gAllowance = 0.5; // requests that may go now; starting short lets a rez's burst of events share one
float gPace = 35.0;

// What is on show.
string gMemo; // the server's own note of what it has shown us
string gTable;
integer gBoardNumber;
integer gSeat;
string gPrompt;
string gNewestPrompt;
string gOwnLine;
string gBoard;
vector gColour = <1.0, 1.0, 1.0>;

list gDialogs; // channel, listen (as text, so that a search for a channel cannot find it), token, avatar
integer gCommandListen;
integer gLastNudge;
integer gLastNoticeSaid;

string sign(string message)
{
    return llSHA256String(KEY_2 + llSHA256String(KEY_1 + message));
}

string swap(string text, string from, string to)
{
    return llDumpList2String(llParseStringKeepNulls(text, [from], []), to);
}

string field(list fields, integer index)
{
    string text = llList2String(fields, index);
    if (llSubStringIndex(text, "%") < 0) return text;
    return swap(swap(swap(text, "%0A", "\n"), "%7C", "|"), "%25", "%");
}

list fieldsOf(string line)
{
    return llParseStringKeepNulls(line, ["|"], []);
}

// Turns the fields after the verb, each led by a letter for its type, into a list for an ll function.
list typed(list fields)
{
    list values;
    integer i;
    for (i = 1; i < llGetListLength(fields); ++i)
    {
        string text = field(fields, i);
        string type = llGetSubString(text, 0, 0);
        text = llDeleteSubString(text, 0, 0);
        if (type == "i") values += (integer)text;
        else if (type == "f") values += (float)text;
        else if (type == "v") values += (vector)text;
        else if (type == "r") values += (rotation)text;
        else if (type == "k") values += (key)text;
        else values += text;
    }
    return values;
}

string form(string name, string value)
{
    return "&" + name + "=" + llEscapeURL(value);
}

string person(string prefix, key avatar)
{
    return form(prefix, avatar) + form(prefix + "_name", llGetDisplayName(avatar))
        + form(prefix + "_login", llKey2Name(avatar));
}

draw()
{
    llSetText(gOwnLine + gBoard, gColour, 1.0);
}

showTrouble(string text)
{
    llSetText(gOwnLine + text, <1.0, 0.6, 0.2>, 1.0);
}

tell(key avatar, string text)
{
    if (avatar == llGetOwner()) llOwnerSay(text);
    else llRegionSayTo(avatar, 0, text);
}

// A notice is "moved|tag|date|address". Only a later one, signed with our keys, changes where we call.
integer takeNotice(string notice)
{
    list fields = fieldsOf(notice);
    integer date = (integer)llList2String(fields, 2);
    if (date <= gServerDate) return FALSE;
    if (llList2String(fields, 1) != sign("notice|" + llDumpList2String(llList2List(fields, 2, -1), "|"))) return FALSE;
    gServer = field(fields, 3);
    gServerDate = date;
    llLinksetDataWrite("peril.notice", notice);
    gTries = [];
    gResendIn = 0.0;
    gPollIn = 0.0;
    return TRUE;
}

// A relay is "relay|tags|table|number|board|prompt|colour|prompt|colour...", a pair for each seat.
takeRelay(string relay)
{
    list fields = fieldsOf(relay);
    string table = llList2String(fields, 2);
    integer number = (integer)llList2String(fields, 3);
    integer isNudge = (table == (string)llGetOwner()) && (number > gLastNudge);
    if (!isNudge && ((table != gTable) || (number <= gBoardNumber))) return;
    string tag = sign("relay|" + llDumpList2String(llList2List(fields, 2, -1), "|"));
    if (llSubStringIndex(llList2String(fields, 1), llGetSubString(tag, 0, 31)) < 0) return;
    if (isNudge)
    {
        gLastNudge = number;
        if (gPollReason == "poll") gPollReason = "nudge";
        return;
    }
    gBoardNumber = number;
    gBoard = field(fields, 4);
    gNewestPrompt = llList2String(fields, 5 + 2 * gSeat);
    if (gNewestPrompt != "") gColour = (vector)llList2String(fields, 6 + 2 * gSeat);
    draw();
    // The server is answering somebody, so a long wait to try it again is over.
    gTries = [];
    if (gResendIn > FIRST_RESEND) gResendIn = FIRST_RESEND;
}

// "board|table|number|seat|prompt|colour|own line|board". A relay may have overtaken it.
showBoard(list fields)
{
    string table = llList2String(fields, 1);
    integer number = (integer)llList2String(fields, 2);
    gSeat = (integer)llList2String(fields, 3);
    gPrompt = llList2String(fields, 4);
    gOwnLine = field(fields, 6);
    if ((table != gTable) || (number >= gBoardNumber))
    {
        gTable = table;
        gBoardNumber = number;
        gNewestPrompt = gPrompt;
        gColour = (vector)llList2String(fields, 5);
        gBoard = field(fields, 7);
    }
    draw();
}

forgetDialog(integer index)
{
    llListenRemove((integer)llList2String(gDialogs, index + 1));
    gDialogs = llDeleteSubList(gDialogs, index, index + 3);
}

// "dialog|avatar|token|prompt|label|label...". With no label it is a text box.
// An answer is only a label, so each dialog has a channel of its own to tell which token it belongs to.
showDialog(list fields)
{
    key avatar = llList2String(fields, 1);
    integer channel = -10000000 - (integer)llFrand(16000000.0);
    // An avatar keeps two, so that one who goes on touching fills no memory and displaces nobody else's.
    integer own = llListFindList(gDialogs, [(string)avatar]);
    if (own > 0)
    {
        if (llListFindList(llDeleteSubList(gDialogs, 0, own), [(string)avatar]) > 0) forgetDialog(own - 3);
    }
    if (llGetListLength(gDialogs) == 4 * MAX_DIALOGS) forgetDialog(0);
    gDialogs += channel;
    gDialogs += (string)llListen(channel, "", avatar, "");
    gDialogs += field(fields, 2);
    gDialogs += (string)avatar;
    list labels;
    integer i;
    for (i = 4; i < llGetListLength(fields); ++i) labels += field(fields, i);
    if (labels) llDialog(avatar, field(fields, 3), labels, channel);
    else llTextBox(avatar, field(fields, 3), channel);
}

// An item without copy rights would leave the giver for good.
give(key avatar, string item)
{
    if (llGetInventoryType(item) != INVENTORY_OBJECT) return;
    if (llGetInventoryPermMask(item, MASK_OWNER) & PERM_COPY) llGiveInventory(avatar, item);
}

// A verb that this version does not know is skipped.
obey(string line)
{
    list fields = fieldsOf(line);
    string verb = llList2String(fields, 0);
    string first = field(fields, 1);
    string second = field(fields, 2);
    if (verb == "board") showBoard(fields);
    else if (verb == "poll") gPace = (float)first;
    else if (verb == "memo")
    {
        gMemo = first;
        llLinksetDataWrite("peril.memo", (string)llGetOwner() + gMemo);
    }
    else if (verb == "relay") llRegionSay(RELAY_CHANNEL, line);
    else if (verb == "tell") tell(first, second);
    else if (verb == "dialog") showDialog(fields);
    else if (verb == "say")
    {
        llSetObjectName(first);
        llSay(0, second);
        llSetObjectName(TITLE);
    }
    else if (verb == "pause") llSleep((float)first);
    else if (verb == "prim") llSetLinkPrimitiveParamsFast(LINK_THIS, typed(fields));
    else if (verb == "particles") llParticleSystem(typed(fields));
    else if (verb == "sound") llPlaySound(first, (float)second);
    else if (verb == "public_sound") llTriggerSound(first, (float)second);
    else if (verb == "open") llLoadURL(first, second, field(fields, 3));
    else if (verb == "give") give(first, second);
    else if (verb == "commands")
    {
        if (gCommandListen) llListenRemove(gCommandListen);
        gCommandListen = llListen((integer)first, "", llGetOwner(), "");
    }
    else if (verb == "moved")
    {
        if (takeNotice(line)) llRegionSay(RELAY_CHANNEL, line);
    }
    else if (verb == "again") gResendIn = (float)first;
    else if (verb == "time") gClockError = (integer)first - llGetUnixTime();
    else if (verb == "trouble") showTrouble(first);
    else if (verb == "stop") gStopped = first;
}

send()
{
    // OpenSimulator sends nothing from an object whose name is not ASCII.
    llSetObjectName(TITLE);
    string body = "v=1&kit=" + KIT + "&role=" + ROLE + "&id=" + gRequestId
        + "&time=" + (string)(llGetUnixTime() + gClockError) + gRequest + person("owner", llGetOwner())
        + form("memo", gMemo) + form("table", gTable) + form("board", (string)gBoardNumber)
        + form("object", llGetKey()) + form("point", (string)llGetAttached())
        + form("region", llGetRegionName()) + form("corner", (string)llGetRegionCorner())
        + form("position", (string)llGetRootPosition())
        + form("group", (string)llGetObjectDetails(llGetKey(), [OBJECT_GROUP]))
        + form("rights", (string)llGetInventoryPermMask(llGetScriptName(), MASK_NEXT))
        + form("gift", llGetInventoryName(INVENTORY_OBJECT, 0))
        + form("dated", (string)gServerDate) + form("memory", (string)llGetUsedMemory());
    llHTTPRequest(gServer + "/sl/v1/screen", [HTTP_METHOD, "POST", HTTP_BODY_MAXLENGTH, 4096,
        HTTP_MIMETYPE, "application/x-www-form-urlencoded"], body + "&tag=" + sign("request|" + body));
    gAllowance -= 1.0;
    if (llGetListLength(gTries) == 4) gTries = llDeleteSubList(gTries, 0, 0);
    gTries += llGetUnixTime();
    gResendIn = gResendGap + llFrand(gResendGap / 4.0);
    // A poll is never repeated faster than the pace that the server set.
    if ((gRequest == "&event=poll") && (gResendIn < gPace)) gResendIn = gPace;
    gResendGap *= 2.0;
    if (gResendGap > LONGEST_RESEND) gResendGap = LONGEST_RESEND;
}

begin(string request, integer clickedAt)
{
    gRequestId = llGenerateKey();
    gRequest = request;
    gClickedAt = clickedAt;
    gResendIn = 0.0;
    gResendGap = FIRST_RESEND;
    gNewestPrompt = gPrompt;
}

countDown()
{
    float passed = llGetAndResetTime();
    gPollIn -= passed;
    gResendIn -= passed;
    gHoldFor -= passed;
    // A little under one a second, with a burst of three, keeps within both platforms' throttles.
    gAllowance += passed * 0.98;
    if (gAllowance > 3.0) gAllowance = 3.0;
}

// Chooses the next request. A click goes before a poll, and displaces one that has had time to be answered.
chooseRequest()
{
    integer expired = llGetUnixTime() - CLICK_LIFE;
    if (gClickedAt && (gClickedAt < expired)) begin("&event=poll", 0);
    while ((gClicks != []) && (llList2Integer(gClicks, 0) < expired)) gClicks = llDeleteSubList(gClicks, 0, 1);
    if (gClickedAt) return;
    if (gClicks)
    {
        if ((gRequestId != "") && (gAllowance < 3.0)) return;
        begin(llList2String(gClicks, 1), llList2Integer(gClicks, 0));
        gClicks = llDeleteSubList(gClicks, 0, 1);
    }
    else if ((gRequestId == "") && ((gPollIn <= 0.0) || (gNewestPrompt != gPrompt) || (gPollReason != "poll")))
    {
        begin("&event=" + gPollReason, 0);
    }
}

// OpenSimulator puts both names in headers, and sends no request with a header that is not ASCII.
// Escaped, every other character starts with %C, %D, %E or %F.
string whyUnanswered()
{
    string names = llEscapeURL(llGetRegionName() + llKey2Name(llGetOwner()));
    if (llGetListLength(llParseStringKeepNulls(names, ["%C", "%D", "%E", "%F"], [])) > 1)
    {
        return "OpenSimulator cannot call the game server:\nthe owner's or region's name has an accent or symbol.";
    }
    return "The game server is not answering. Still trying...";
}

// Every event ends here: send what may be sent, and set the timer for the next thing due.
pump()
{
    if (gStopped != "")
    {
        llSetTimerEvent(0.0);
        return;
    }
    chooseRequest();
    float wait = gPollIn;
    if (gRequestId != "")
    {
        // Any unanswered request may yet come back as a slow 5xx, so at most four go in a minute.
        if (llGetListLength(gTries) == 4)
        {
            float rest = llList2Integer(gTries, 0) - llGetUnixTime() + 62;
            if (gResendIn < rest) gResendIn = rest;
        }
        if ((gResendIn <= 0.0) && (gHoldFor <= 0.0) && (gAllowance >= 1.0))
        {
            if (gResendGap > 2.0 * FIRST_RESEND)
            {
                showTrouble(whyUnanswered());
                llRegionSay(RELAY_CHANNEL, "lost|" + KIT);
            }
            send();
        }
        wait = gResendIn;
        if (!gClickedAt && (gClicks != [])) wait = 0.25;
        if (wait < gHoldFor) wait = gHoldFor;
        if (wait < 1.02 - gAllowance) wait = 1.02 - gAllowance;
    }
    if (wait < 0.05) wait = 0.05;
    llSetTimerEvent(wait);
}

click(string kind, key avatar, string details)
{
    if (gStopped != "") tell(avatar, gStopped);
    else if (llGetListLength(gClicks) < 2 * MAX_CLICKS)
    {
        gClicks += llGetUnixTime();
        gClicks += "&event=" + kind + person("user", avatar)
            + form("same_group", (string)llSameGroup(avatar)) + details;
    }
}

touched(integer index)
{
    click("touch", llDetectedKey(index), form("link", (string)llDetectedLinkNumber(index))
        + form("face", (string)llDetectedTouchFace(index)) + form("spot", (string)llDetectedTouchST(index)));
}

heard(integer channel, key speaker, string text)
{
    countDown();
    integer dialog = llListFindList(gDialogs, [channel]);
    if (dialog >= 0)
    {
        click("answer", speaker, form("token", llList2String(gDialogs, dialog + 2)) + form("text", text));
        forgetDialog(dialog);
    }
    else if ((channel == RELAY_CHANNEL) && (llSubStringIndex(text, "relay|") == 0)) takeRelay(text);
    else if (llSubStringIndex(text, "moved|") >= 0)
    {
        text = llStringTrim(llGetSubString(text, llSubStringIndex(text, "moved|"), -1), STRING_TRIM);
        if (takeNotice(text)) llRegionSay(RELAY_CHANNEL, text);
    }
    else if (channel == RELAY_CHANNEL)
    {
        if (text == "lost|" + KIT)
        {
            text = llLinksetDataRead("peril.notice");
            if ((text != "") && (llGetUnixTime() - gLastNoticeSaid > 4))
            {
                gLastNoticeSaid = llGetUnixTime();
                llRegionSay(RELAY_CHANNEL, text);
            }
        }
    }
    // A second click on a dialog may already be queued when its listen is removed.
    else if (channel > -10000000) click("command", speaker, form("text", text));
    pump();
}

// The tag shows that a reply is whole, from our server, and for this request, whichever try it answers.
// It is made over the reply's hash, which saves holding two more copies of the reply.
integer isOurs(string tag, string reply)
{
    return (gRequestId != "") && (tag == sign("reply|" + gRequestId + "|" + llSHA256String(reply)));
}

answered(integer status, list lines)
{
    countDown();
    // Second Life silences a script that meets five of these in a minute.
    if (status >= 500)
    {
        if (gHoldFor < 0.0) gHoldFor = 0.0;
        gHoldFor += 15.5 + llFrand(2.0);
    }
    if (lines)
    {
        gTries = [];
        if (llSubStringIndex(llList2String(lines, 0), "again|") != 0)
        {
            if (gRequest == "&event=" + gPollReason) gPollReason = "poll";
            gRequestId = "";
            gClickedAt = 0;
            draw();
        }
        integer i;
        for (i = 0; i < llGetListLength(lines); ++i) obey(llList2String(lines, i));
        gPollIn = gPace;
        countDown();
    }
}

// A reply is lost on the way to another region, so ask again.
arrived()
{
    countDown();
    if (gPollReason != "hello") gPollReason = "arrive";
    gResendIn = 0.0;
    pump();
}

boot()
{
    llSetText(TITLE + "\nConnecting...", gColour, 1.0);
    takeNotice(llLinksetDataRead("peril.notice"));
    string saved = llLinksetDataRead("peril.memo");
    if (llGetSubString(saved, 0, 35) == (string)llGetOwner()) gMemo = llDeleteSubString(saved, 0, 35);
    llListen(RELAY_CHANNEL, "", NULL_KEY, "");
    llGetAndResetTime();
    pump();
}
