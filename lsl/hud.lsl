// Peril Dice HUD. Put this script in a plain cube, and attach the cube to a HUD point.

string ROLE = "hud";
string TITLE = "Peril Dice HUD";

#include "link.lsl"

// A script that holds a control keeps running on land where scripts are turned off.
keepRunning()
{
    if (llGetAttached()) llRequestPermissions(llGetOwner(), PERMISSION_TAKE_CONTROLS);
}

default
{
    state_entry()
    {
        boot();
        obey("commands|7"); // so that nothing typed before the first reply is lost
        keepRunning();
    }

    // Saved variables may be older than the game, or another owner's.
    on_rez(integer parameter)
    {
        llResetScript();
    }

    // Attaching from the ground gives no on_rez.
    attach(key wearer)
    {
        if (wearer) llResetScript();
    }

    changed(integer change)
    {
        if (change & CHANGED_OWNER) llResetScript();
        if (change & (CHANGED_TELEPORT | CHANGED_REGION)) arrived();
    }

    run_time_permissions(integer granted)
    {
        if (granted & PERMISSION_TAKE_CONTROLS) llTakeControls(CONTROL_BACK, TRUE, TRUE);
    }

    touch_start(integer count)
    {
        countDown();
        if (llDetectedKey(0) == llGetOwner()) touched(0);
        pump();
    }

    listen(integer channel, string name, key speaker, string text)
    {
        heard(channel, speaker, text);
    }

    http_response(key request, integer status, list metadata, string body)
    {
        string tag = llGetSubString(body, -64, -1);
        body = llDeleteSubString(body, -64, -1);
        list lines;
        if (isOurs(tag, body)) lines = llParseString2List(body, ["\n"], []);
        body = ""; // free each copy of the reply before the next request is built
        answered(status, lines);
        lines = [];
        pump();
    }

    timer()
    {
        countDown();
        pump();
    }
}
